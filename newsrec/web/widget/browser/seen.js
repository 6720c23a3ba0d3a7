// Knows when a pick has been seen.

const SEEN_MS = 1000;

// Calls back once the element has been half in view for a second on end.
function whenSeen(target, callback) {
  const watching = new AbortController();
  let half, timer;
  const observer = new IntersectionObserver(
    (entries) => {
      half = entries.at(-1).intersectionRatio >= 0.5;
      restart();
    },
    { threshold: 0.5 },
  );
  function restart() {
    clearTimeout(timer);
    if (!half || !inView()) return;
    timer = setTimeout(() => {
      observer.disconnect();
      watching.abort();
      callback();
    }, SEEN_MS);
  }
  observer.observe(target);
  document.addEventListener("visibilitychange", restart, { signal: watching.signal });
}
