// Starts the page's tags. Each runs a copy of this script, and the first copy serves them all.

const TARGET_MS = 10000;

// Hears what the page pushes to a global array, whether before or after this script has loaded.
function listenTo(name, callback) {
  const queue = (window[name] ??= []);
  queue.push = callback;
  for (const pushed of queue.splice(0)) callback(pushed);
}

// Adds a tag's module once it has a box, and again if the page replaces its target.
function place(visitor, tag, options, isInserted) {
  let box;
  function look() {
    if (box?.isConnected || !(box = boxFor(tag, options))) return;
    visit(visitor);
    visitor.add({ box, options, isInserted });
  }
  look();
  if (!options.target) return;
  const observer = new MutationObserver(() => {
    if (box && !tag.isConnected) observer.disconnect();
    else guarded(look);
  });
  observer.observe(document, { childList: true, subtree: true });
  const missing = `No element matches the target ${options.target}.`;
  if (!box) setTimeout(() => box || warn(missing), TARGET_MS);
}

function guarded(step) {
  try {
    step();
  } catch (error) {
    warn(error);
  }
}

// Returns the function that each copy of the script calls with its own tag.
function starter() {
  const visitors = new Map();
  const started = new WeakSet();
  let pushed, token, hasStarted;

  listenTo("newsrecConsent", (given) => {
    if (!isAnswer(given)) return warn("Push true or false.");
    pushed = given;
    for (const { consent } of visitors.values()) consent.hear({ pushed });
  });
  listenTo("newsrecToken", (given) => {
    token = given ?? "";
    for (const visitor of visitors.values()) visitor.signIn(token);
  });

  function visitorFor(tag, options) {
    const server = options.server?.replace(/\/?$/, "/api/v1/") ?? new URL(".", tag.src).href;
    if (!visitors.has(server)) {
      const visitor = visitorAt(server, options.key);
      visitors.set(server, visitor);
      visitor.report = reporterFor(visitor);
      visitor.add = layoutFor(visitor);
      visitor.consent.hear({ pushed });
      const hear = (tcf) => visitor.consent.hear({ tcf });
      if (options.tcf !== "false") guarded(() => listenToTcf(hear));
    }
    return visitors.get(server);
  }

  function start(tag, isLate) {
    if (started.has(tag)) return;
    started.add(tag);
    const options = optionsOf(tag);
    if (!options.key) throw Error("A tag has no key. In a tag manager, put ?key= in its URL.");
    const visitor = visitorFor(tag, options);
    visitor.consent.hear(options.consent && { stated: options.consent });
    if (token ?? options.token) visitor.signIn(token ?? options.token);
    visit(visitor, options.article);
    if (options.list === "none") return;
    // A tag manager's copy of a tag has neither attribute.
    place(visitor, tag, options, isLate || !tag.matches("[async], [defer]"));
  }

  // Only when the page is parsed are all its tags, its targets and its canonical link known.
  return (own) => {
    function startAll() {
      const isLate = hasStarted || document.readyState === "complete";
      hasStarted = true;
      for (const tag of tagsLike(own)) guarded(() => start(tag, isLate));
      listenTo("newsrecEvents", (type) => visitors.forEach((each) => reportPushed(each, type)));
    }
    if (document.readyState !== "loading") startAll();
    else document.addEventListener("readystatechange", startAll, { once: true });
  };
}

guarded(() => (window.newsrecStart ??= starter())(document.currentScript));
