// Follows the reading of the page's own article.

const GLANCE_SECONDS = 10;
const MAX_DWELL_SECONDS = 3600;

// Reports the page as read, and later for how long it was in view. Returns a way to end that.
function trackReading(visitor, page) {
  const tracking = new AbortController();
  let opened, counted, since, sent;
  let seconds = 0;
  const report = (reader, more) => visitor.report(reader, { type: "read", ...page, ...more });

  function update(leaving) {
    const reader = visitor.reader();
    const isOpen = !leaving && inView();
    if (since) seconds += (performance.now() - since) / 1000;
    since = isOpen && reader && performance.now();
    if (since && opened !== reader) {
      opened = counted = reader;
      seconds = sent = 0;
      report(reader);
    } else if (isOpen && !counted && visitor.isCounted) {
      counted = true;
      report();
    }
    if (leaving) tracking.abort();
    // A phone may drop a hidden page without a word, so hiding reports the seconds so far.
    const dwell_seconds = Math.min(Math.ceil(seconds), MAX_DWELL_SECONDS);
    if (dwell_seconds > sent && (leaving || (!inView() && seconds >= GLANCE_SECONDS))) {
      sent = dwell_seconds;
      report(opened, { dwell_seconds });
    }
  }

  const { signal } = tracking;
  visitor.changes.addEventListener("change", () => update(), { signal });
  document.addEventListener("visibilitychange", () => update(), { signal });
  addEventListener("pagehide", () => update(true), { signal });
  return () => update(true);
}

// Notes which page the visitor is on. Its tags report one read between them.
function visit(visitor, articleId) {
  const here = location.href.split("#")[0];
  const url = document.querySelector("link[rel=canonical]")?.href || here;
  // In a single-page site the address may have changed.
  if (visitor.page?.url !== url) {
    visitor.leave?.();
    visitor.page = { url };
    // A canonical link to another site, or to the home page, may not lead to this article.
    if (!url.split(`${location.origin}/`)[1]) visitor.page.location = here;
    visitor.leave = trackReading(visitor, visitor.page);
  }
  if (articleId) visitor.page.article_id = articleId;
}

// Reports a wall, a registration or a subscription, as soon as the visitor has a reader.
function reportPushed(visitor, type) {
  visit(visitor);
  const event = { type, ...(type === "paywall" && visitor.page) };
  function send() {
    if (visitor.reader()) visitor.report(visitor.reader(), event);
    else visitor.changes.addEventListener("change", send, { once: true });
  }
  visitor.settled.then(send);
}
