// Back shows the present, unless that would lose what was typed and isn't saved.
// A browser puts a form's old values into the fresh page, where they would count as changes.

const FIELDS = "form[method=post] :is(input:not([type=hidden]), select, textarea)";
const AS_OPENED = "input[type=hidden]:is([name=version], [name=opened], [name^=initial-])";
const UNSAVED = "newsrec-unsaved";

const [arrival] = performance.getEntriesByType("navigation");
const isBack = arrival.type === "back_forward";
const isAnswer = Boolean(document.querySelector("meta[name=answers-a-form]"));
const hasFields = Boolean(document.querySelector(FIELDS));
const asOpened = () => [...document.querySelectorAll(AS_OPENED)];

// It has `opened` once the form was typed into, and `isSent` if it was then sent.
let state = isAnswer && hasFields ? { opened: {} } : (isBack && history.state) || {};

function remember(next) {
  state = next;
  // Changing an answer's entry would have a reload get an empty form, and not send it again.
  if (!isAnswer) history.replaceState(state, "");
}

function comeBack(isCached) {
  if (state.opened && (!state.isSent || sessionStorage.getItem(UNSAVED))) {
    // The form is as old as its values, so that saving it notices a colleague's change.
    for (const input of asOpened()) input.value = state.opened[input.name] ?? input.value;
  } else if (isCached || hasFields) {
    dispatchEvent(new Event("desk:renew")); // so that nobody is warned of leaving
    remember({});
    location.replace(location.href);
  }
}

addEventListener("input", () => {
  if (state.opened && !state.isSent) return;
  remember({ opened: Object.fromEntries(asOpened().map(({ name, value }) => [name, value])) });
});
addEventListener("submit", ({ target }) => {
  if (target.method !== "post") return;
  remember({ ...state, isSent: true });
  sessionStorage.setItem(UNSAVED, "yes");
});
addEventListener("pageshow", ({ persisted }) => persisted && comeBack(true));

// The answer to a form that was carried out is a redirect.
if (arrival.redirectCount) sessionStorage.removeItem(UNSAVED);
if (isBack) comeBack(false);
