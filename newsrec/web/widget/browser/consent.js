// Works out whether the visitor consents, from all that the page and the browser say.

const BANNER_MS = 5000;

// `onChange(isWithdrawn)` is called after each new word. `given` is undefined while there is none.
function consentAt(server, onChange) {
  const BANNER_DECIDES = `newsrec:${server}:banner`;
  const said = {};
  let waiting;

  // A page's "denied" may be only a default, which its banner is about to overrule. So it is a
  // withdrawal only if the banner stays silent, isn't asking, and has never overruled it before.
  function stopWaiting() {
    if (!waiting || consent.isAsked || stored(BANNER_DECIDES)) return;
    waiting = false;
    onChange(true);
  }
  addEventListener("pagehide", stopWaiting);

  // Takes any of `pushed` by the page, `stated` by a tag, and `tcf` from such a banner.
  function hear(words) {
    const { pushed, stated, tcf } = Object.assign(said, words);
    const answer = navigator.globalPrivacyControl ? false : (pushed ?? tcf?.answer);
    const needless = (stated === "outside-gdpr" && tcf?.applies === false) || undefined;
    consent.given = answer ?? { granted: true, denied: false }[stated] ?? needless;
    consent.isAsked = tcf?.applies;
    waiting = stated === "denied" && answer === undefined;
    if (waiting) setTimeout(stopWaiting, BANNER_MS);
    if (answer && stated === "denied") store(BANNER_DECIDES, 1);
    // A server that can say "granted" knows the answer, so its "denied" is no default.
    if (stated === "granted" || answer === false) forget(BANNER_DECIDES);
    onChange(answer === false);
  }

  const consent = { hear };
  return consent;
}
