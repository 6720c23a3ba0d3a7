// One visitor at one server, whom all the tags on a page share.

const TOKEN_MS = 2000;

// Their reader is named by the publisher's token, which is never stored, or else by a pass.
function visitorAt(server, key) {
  // A stored pass shows that consent was given on an earlier page. So does "", left by signing in.
  const PASS = `newsrec:${server}`;
  const TO_ERASE = `${PASS}:erase`;
  const changes = new EventTarget();
  const changed = () => changes.dispatchEvent(new Event("change"));
  const consent = consentAt(server, settle);
  let token, offered, tokenWait;

  const consents = () => consent.given ?? typeof stored(PASS) === "string";
  const pass = () => (consents() && stored(PASS)) || undefined;
  // What was stored is gone if the visitor has withdrawn on another page since.
  const account = () => consents() && stored(PASS) !== null && token;
  const reader = () => account() || pass();

  // The page can read a refusal only if the key and origin are right, so the reader is at
  // fault: 401 is for a token that no longer works, and 403 for a pass.
  async function ask(route, fields, withKey = key) {
    try {
      return await call(server, withKey, route, fields);
    } catch (error) {
      const { reader } = fields;
      if (error.status === 401 && token && token === (fields.token ?? reader)) {
        token = undefined;
        settle();
      } else if (error.status === 403 && reader) {
        // A layout is also refused for an edition that isn't the key's, so ask about the pass.
        if (route === "layout") await ask("events", { reader, events: [] });
        else for (const name of [PASS, TO_ERASE]) if (stored(name) === reader) forget(name);
      }
      throw error;
    }
  }

  // The pass is kept until the server has erased its reader, on a later page if need be.
  async function erase() {
    if (!stored(TO_ERASE)) return;
    await Promise.allSettled(underway);
    await ask("erase", { reader: stored(TO_ERASE) });
    forget(TO_ERASE);
  }

  // Not where storage is forbidden, nor while an earlier pass has yet to be erased.
  async function enrol() {
    const needsPass = () => consents() && !pass() && stored(TO_ERASE) === null;
    if (!needsPass()) return;
    const issued = token ? "" : (await ask("pass", {})).reader;
    if (needsPass()) store(PASS, issued);
  }

  // If this fails, the pass stays for a later page.
  async function merge() {
    if (!account() || !pass()) return;
    await Promise.allSettled(underway);
    const fields = { token: account(), reader: pass() };
    if (!fields.token || !fields.reader) return;
    await ask("sign-in", fields);
    if (stored(PASS) === fields.reader) store(PASS, "");
  }

  function settle(isWithdrawn) {
    if (isWithdrawn) {
      if (stored(PASS)) store(TO_ERASE, stored(PASS));
      forget(PASS);
    }
    const merged = () => merge().catch((error) => error.status < 500 || warn(error));
    const erased = visitor.settled.then(erase).catch(warn);
    visitor.settled = erased.then(() => tokenWait).then(enrol).catch(warn).then(merged);
    visitor.settled.then(changed);
  }

  // Takes a token, or a promise of one, for which picks wait a while. "" signs the reader out.
  function signIn(given) {
    if (given === offered) return;
    offered = given;
    const known = Promise.resolve(given).catch(warn).then((value) => {
      if (offered !== given) return;
      // A fetch may have brought a sign-in page instead, which the server would take for a pass.
      token = /^nrt_/.test(value) && value;
      if (value && !token) warn("That isn't a reader's token.");
      settle();
    });
    tokenWait = Promise.race([known, new Promise((end) => setTimeout(end, TOKEN_MS))]);
  }

  // Back may bring a page out of memory after consent was withdrawn on another.
  addEventListener("pageshow", ({ persisted }) => persisted && changed());

  const visitor = { ask, changed, changes, consent, reader, signIn, settled: Promise.resolve() };
  return visitor;
}
