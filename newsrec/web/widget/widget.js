// The newsrec widget. docs/widget.md describes it for publishers.
(() => {
  "use strict";

  const STYLES = "{widget.css}";
  const FILTERS = [
    "limit", "category", "publisher", "tag", "language", "access", "max_age_hours", "exclude",
  ];
  const TIMEOUT_MS = 4000;
  const SEEN_MS = 1000;
  const BANNER_MS = 5000;
  const RETRY_MS = [3000, 15000, 45000];
  const GLANCE_SECONDS = 10;
  const MAX_DWELL_SECONDS = 3600;

  const warn = (error) => console.warn("newsrec:", error.message);
  const isAnswer = (given) => typeof given === "boolean";
  const forget = (name) => localStorage.removeItem(name);
  const inView = () => document.visibilityState === "visible";

  function element(name, properties, ...children) {
    const made = Object.assign(document.createElement(name), properties);
    made.append(...children.filter(Boolean));
    return made;
  }

  // One visitor at one server, whom all the tags on a page share.
  function visitorAt(server, key) {
    const PASS = `newsrec:${server}`;
    const TO_ERASE = `${PASS}:erase`;
    const BANNER_DECIDES = `${PASS}:banner`;
    const changes = new EventTarget();
    const changed = () => changes.dispatchEvent(new Event("change"));
    const underway = new Set();
    let consent, denied, waiting;
    let settled = Promise.resolve();
    let unsent = [];

    // Undefined where the browser forbids storage, and such a visitor stays anonymous.
    function stored(name) {
      try {
        return localStorage.getItem(name);
      } catch {}
    }

    const pass = () => (consent !== false && stored(PASS)) || undefined;

    // A text body and no header of its own, so that no preflight comes first.
    async function post(route, body, options) {
      const request = fetch(`${server}widget/${route}?` + new URLSearchParams({ ...options, key }), {
        method: "POST",
        body: JSON.stringify(body),
        credentials: "omit",
        referrerPolicy: "no-referrer",
        keepalive: route !== "picks",
        signal: AbortSignal.timeout(TIMEOUT_MS),
      });
      underway.add(request);
      const answer = await request.finally(() => underway.delete(request));
      if (answer.status === 204) return;
      const content = await answer.json();
      if (answer.ok) return content;
      // The page can read a 403 only if the key and origin are right, so the pass is at fault.
      for (const name of [PASS, TO_ERASE]) {
        if (answer.status === 403 && body.reader === stored(name)) forget(name);
      }
      throw Error(content.detail);
    }

    // The pass is kept until the server has erased its reader, on a later page if need be.
    async function erase() {
      if (!stored(TO_ERASE)) return;
      await Promise.allSettled(underway);
      await post("erase", { reader: stored(TO_ERASE) });
      forget(TO_ERASE);
    }

    async function enrol() {
      if (consent && denied) localStorage.setItem(BANNER_DECIDES, 1);
      if (!consent || stored(PASS) !== null) return;
      const { reader } = await post("pass", {});
      if (consent && !pass()) localStorage.setItem(PASS, reader);
    }

    function withdraw() {
      const withdrawn = stored(PASS);
      if (!withdrawn) return;
      forget(PASS);
      localStorage.setItem(TO_ERASE, withdrawn);
      unsent = [];
    }

    // A page's "denied" may be only a default, which its banner is about to overrule. So it is a
    // withdrawal only if the banner stays silent, and has never overruled it before.
    const stopWaiting = () => waiting && !stored(BANNER_DECIDES) && decide(false);
    addEventListener("pagehide", stopWaiting);

    // With no word either way, a stored pass shows that consent was given on an earlier page.
    function decide(pushed, stated) {
      if (navigator.globalPrivacyControl) pushed = false;
      consent = pushed ?? stated ?? consent;
      denied ||= stated === false;
      waiting = consent === false && pushed === undefined;
      if (waiting) setTimeout(stopWaiting, BANNER_MS);
      // A server that can say "granted" knows the answer, so its "denied" is no default.
      if ((stated || pushed === false) && stored(BANNER_DECIDES)) forget(BANNER_DECIDES);
      if (pushed === false) withdraw();
      settled = settled.then(erase).then(enrol).catch(warn);
      settled.then(changed);
    }

    // Back may bring a page out of memory after consent was withdrawn on another.
    addEventListener("pageshow", ({ persisted }) => persisted && changed());

    function flush() {
      const events = unsent.splice(0);
      if (events.length && pass()) send({ reader: pass(), events }, RETRY_MS);
    }

    // The server counts a report once, however often it comes.
    function send(body, [wait, ...later]) {
      post("events", body).catch((error) => {
        warn(error);
        if (wait) setTimeout(() => body.reader === pass() && send(body, later), wait);
      });
    }

    // Picks that come into view together go in one request. A read can't wait: the page is going.
    function report(event) {
      unsent.push(event);
      if (event.type === "read") flush();
      else setTimeout(flush, 100);
    }

    return { changes, decide, pass, post, report };
  }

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

  // Reports the page as read, and later for how long it was in view. Returns a way to end that.
  function trackReading(visitor, page) {
    const tracking = new AbortController();
    let opened, since, sent;
    let seconds = 0;
    function update(leaving) {
      if (since) seconds += (performance.now() - since) / 1000;
      since = !leaving && inView() && visitor.pass() && performance.now();
      if (since && opened !== visitor.pass()) {
        opened = visitor.pass();
        seconds = sent = 0;
        visitor.report({ type: "read", ...page });
      }
      if (leaving) tracking.abort();
      // A phone may drop a hidden page without a word, so hiding reports the seconds so far.
      const dwell_seconds = Math.min(Math.ceil(seconds), MAX_DWELL_SECONDS);
      if (dwell_seconds > sent && (leaving || (!inView() && seconds >= GLANCE_SECONDS))) {
        sent = dwell_seconds;
        visitor.report({ type: "read", ...page, dwell_seconds });
      }
    }
    const { signal } = tracking;
    visitor.changes.addEventListener("change", () => update(), { signal });
    document.addEventListener("visibilitychange", () => update(), { signal });
    addEventListener("pagehide", () => update(true), { signal });
    return () => update(true);
  }

  function card(item, visitor, { pictures }, locale) {
    const lang = item.language ?? "";
    const day = new Date(item.published_at).toLocaleDateString(locale, { dateStyle: "medium" });
    const details = [item.label, item.category, item.publisher, day].filter(Boolean).join(" · ");
    const text = element(
      "div",
      {},
      element("b", { lang, dir: "auto", part: "title" }, item.title),
      item.summary && element("p", { lang, dir: "auto", part: "summary" }, item.summary),
      element("small", { part: "details" }, details),
    );
    const link = element("a", item.url && { href: item.url }, text);
    if (item.image_url && pictures !== "false") {
      const picture = element("img", {
        alt: "", part: "picture", loading: "lazy",
        referrerPolicy: "no-referrer", src: item.image_url
      });
      // Hidden and not removed, so that the words beside it stay where they are.
      picture.onerror = () => (picture.style.visibility = "hidden");
      link.append(picture);
    }
    const row = element("li", { part: "pick" }, link);
    const { ticket } = item;
    if (ticket) {
      whenSeen(row, () => visitor.report({ type: "impression", ticket }));
      // Button 2 only opens a menu.
      link.onclick = link.onauxclick = ({ button }) => {
        if (item.url && button < 2) visitor.report({ type: "read", ticket });
      };
    }
    return row;
  }

  function localeOf(box) {
    try {
      return new Intl.Locale(box.closest("[lang]").lang).baseName;
    } catch {
      return "en";
    }
  }

  function boxFor(tag) {
    const { target, limit = 4 } = tag.dataset;
    let box = target ? document.querySelector(target) : tag.closest(".newsrec");
    if (!box && (target || tag.closest("head"))) throw Error("The widget has no place.");
    if (!box) tag.after((box = element("div", { className: "newsrec" })));
    // Where the page has kept no room, making it now is the one time that the page moves.
    if (!box.offsetHeight) box.style.minHeight = `${2 + 6.5 * limit}em`;
    return box;
  }

  // The tickets stay out of it, since any script on the page can read the data layer.
  function pushToLayer(name, { list, request_id, items }) {
    items = items.map(({ id, title, url }, index) => ({ id, title, url, position: index + 1 }));
    (window[name] ??= []).push({ event: "newsrec_picks", newsrec: { list, request_id, items } });
  }

  // Shows picks, and new ones whenever consent is given or withdrawn.
  function showPicks(tag, visitor, page) {
    const options = tag.dataset;
    const box = boxFor(tag);
    const root = box.shadowRoot ?? box.attachShadow({ mode: "open" });
    // Unlike a <style>, a constructed sheet needs no 'unsafe-inline'.
    root.adoptedStyleSheets = [new CSSStyleSheet()];
    root.adoptedStyleSheets[0].replaceSync(STYLES);
    root.replaceChildren(element("slot"));

    const filters = { limit: 4 };
    for (const name of FILTERS) {
      const value = tag.getAttribute(`data-${name.replaceAll("_", "-")}`);
      if (value) filters[name] = value;
    }

    let askedAs = null;
    async function load() {
      const reader = visitor.pass();
      if (reader === askedAs || !box.isConnected) return;
      askedAs = reader;
      const locale = localeOf(box);
      const wish = { ...page, reader, locale, list: options.list, surface: options.surface };
      const picks = await visitor.post("picks", wish, filters).catch(warn);
      if (reader !== visitor.pass()) return load();
      root.querySelector("section")?.remove();
      if (!picks?.items.length) return;
      const heading = element("h2", { part: "heading" }, options.heading || picks.heading);
      const cards = picks.items.map((item) => card(item, visitor, options, locale));
      root.append(element("section", {}, heading, element("ol", {}, ...cards)));
      if ("layer" in options) pushToLayer(options.layer || "dataLayer", picks);
    }
    visitor.changes.addEventListener("change", () => load().catch(warn));
  }

  // `newsrecConsent` is an array until now, so that a page can push to it before this has loaded.
  function consentQueue() {
    const queue = (window.newsrecConsent ??= []);
    if (!queue.visitors) {
      queue.visitors = {};
      queue.push = (given) => {
        if (!isAnswer(given)) return warn({ message: "Push true or false." });
        queue[0] = given;
        queue.length = 1;
        for (const visitor of Object.values(queue.visitors)) visitor.decide(given);
      };
    }
    return queue;
  }

  function start(tag) {
    const options = tag.dataset;
    const server = options.server?.replace(/\/?$/, "/api/v1/") ?? new URL(".", tag.src).href;
    const queue = consentQueue();
    const visitor = (queue.visitors[server] ??= visitorAt(server, options.key));
    visitor.decide(queue.findLast(isAnswer), { granted: true, denied: false }[options.consent]);

    // Tags on one page report one read between them. In a single-page site the address may change.
    const here = location.href.split("#")[0];
    const url = document.querySelector("link[rel=canonical]")?.href || here;
    if (visitor.page?.url !== url) {
      visitor.leave?.();
      visitor.page = { url };
      // A canonical link to another site, or to the home page, may not lead to this article.
      if (!url.split(`${location.origin}/`)[1]) visitor.page.location = here;
      visitor.leave = trackReading(visitor, visitor.page);
    }
    if (options.article) visitor.page.article_id = options.article;
    if (options.list !== "none") showPicks(tag, visitor, visitor.page);
  }

  try {
    start(document.currentScript);
  } catch (error) {
    warn(error);
  }
})();
