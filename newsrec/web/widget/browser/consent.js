// Works out whether the visitor consents, from all that the page and the browser say.

const BANNER_MS = 5000;

// `onChange(isWithdrawn)` is called after each new word. `given` is undefined while there is none.
function consentAt(server, onChange) {
  const BANNER_DECIDES = `newsrec:${server}:banner`;
  const FROM_TCF = `newsrec:${server}:tcf`;
  const said = {};
  let waiting;

  // A page's "denied" may be only a default, which its banner is about to overrule. So it is a
  // withdrawal only if the banner stays silent, isn't asking, and has never overruled it before.
  function stopWaiting() {
    if (!waiting || said.tcf === "asking" || stored(BANNER_DECIDES)) return;
    waiting = false;
    forget(FROM_TCF);
    onChange(true);
  }
  addEventListener("pagehide", stopWaiting);

  // Takes any of `pushed` by the page, `stated` by a tag, and `tcf` from such a banner.
  function hear(words) {
    const { pushed, stated, tcf } = Object.assign(said, words);
    const own = navigator.globalPrivacyControl ? false : pushed;
    const tcfDecides = own === undefined && stated !== "granted";
    // TCF gives a purpose that was never asked as refused, so its no withdraws only its own yes.
    const tcfAnswers = { agreed: true, refused: stored(FROM_TCF) ? false : undefined };
    const answer = tcfDecides ? tcfAnswers[tcf] : own;
    const needless = (stated === "outside-gdpr" && tcf === "needless") || undefined;
    consent.given = answer ?? { granted: true, denied: false }[stated] ?? needless;
    waiting = stated === "denied" && answer === undefined;
    if (waiting) setTimeout(stopWaiting, BANNER_MS);
    if (answer && stated === "denied") store(BANNER_DECIDES, 1);
    // A server that can say "granted" knows the answer, so its "denied" is no default.
    if (stated === "granted" || answer === false) forget(BANNER_DECIDES);
    if (!tcfDecides || answer === false) forget(FROM_TCF);
    else if (answer) store(FROM_TCF, 1);
    onChange(answer === false);
  }

  const consent = { hear };
  return consent;
}
