// After Back, and when its tab is returned to, a page asks for its present state and changes in
// place. A list that is marked `data-kept` keeps its articles and their order, less any that are gone.

import { patch } from "./patch.js";
import { dropFailedPictures } from "./pictures.js";
import { watchCards } from "./seen.js";

const MOST_SHOWN = 300; // refresh.py has it too

const notes = document.getElementById("notes");
let asking;
let isAway = true;

export function keepCurrent({ isRestored }) {
  // The answer to a form has its errors and what was typed, which asking again would lose.
  if ("answer" in document.body.dataset) return;
  const { type, transferSize } = performance.getEntriesByType("navigation")[0] ?? {};
  const isCopy = type === "back_forward" && !transferSize;
  if (isCopy) clearNotes();
  addEventListener("pageshow", ({ persisted }) => {
    isAway = false;
    if (persisted) clearNotes();
    if (persisted || isCopy || isRestored) refresh({ isBack: persisted || isCopy });
  });
  // Back makes a page visible too, before it says that it is shown.
  document.addEventListener("visibilitychange", () => document.hidden || isAway || refresh({ isBack: false }));
  addEventListener("submit", ({ defaultPrevented }) => {
    asking?.abort(); // its answer would be older than the press
    isAway ||= !defaultPrevented; // the form keeps its token, by which a second press is known
  });
  addEventListener("pagehide", () => {
    isAway = true;
    asking?.abort();
  });
}

// Their space stays until the page is patched, so that the browser scrolls to the right place.
function clearNotes() {
  notes.style.height = `${notes.offsetHeight}px`;
  notes.replaceChildren();
}

async function refresh({ isBack }) {
  asking?.abort();
  const { signal } = (asking = new AbortController());
  // A note is shown only once, so it waits for another page if it would be out of sight here.
  const takesNotes = isBack && notes.getBoundingClientRect().top >= 0;
  const shown = shownArticles();
  const present = await fetchPresent(shown, takesNotes, signal).catch(() => null);
  if (signal.aborted) return;
  if (`${shown}` !== `${shownArticles()}`) return refresh({ isBack }); // the list has grown
  keepingPlace(() => {
    notes.style.height = "";
    if (present) show(present, shown, takesNotes);
  });
}

function shownArticles() {
  const cards = document.querySelectorAll(":is(#list, [data-kept]) [data-article]");
  return [...cards].slice(0, MOST_SHOWN).map((card) => card.dataset.article);
}

// Returns nothing if the page is better left as it is, as in an outage. See also owner.js.
async function fetchPresent(shown, takesNotes, signal) {
  const headers = { "Newsrec-Refresh": takesNotes ? "notes" : "quiet", "Newsrec-Shown": shown };
  const response = await fetch(location.href, { headers, signal, cache: "no-store", redirect: "error" });
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const [was, now] = [document.body.dataset, page.body.dataset];
  const isWhole = response.ok && now.owner === was.owner && !("partial" in now);
  // The page is gone, or profiling was turned on or off, and then no list may stay.
  if ([404, 410].includes(response.status) || (isWhole && now.seen !== was.seen)) location.reload();
  else if (isWhole) return page;
}

function show(present, shown, takesNotes) {
  if (!takesNotes) present.getElementById("notes").replaceWith(notes.cloneNode(true));
  dropFailedPictures(present);
  const kept = document.querySelector("[data-kept]:has([data-article])");
  const itsPresent = present.querySelector("[data-kept]");
  if (kept && itsPresent) itsPresent.replaceWith(withPresentCards(kept, itsPresent, shown));
  const ticket = "#reactions [name=ticket]"; // which stands for this read
  const own = document.querySelector(ticket);
  if (own) present.querySelector(ticket)?.setAttribute("value", own.value);
  const { lang, dir } = present.documentElement;
  Object.assign(document.documentElement, { lang, dir });
  document.title = present.title;
  patch(document.body, present.body);
  watchCards(document);
  dispatchEvent(new Event("refreshed"));
}

// Returns a copy of a kept list. Each card still says why it was served, and reports to that page.
function withPresentCards(kept, itsPresent, shown) {
  const list = kept.cloneNode(true);
  for (const card of list.querySelectorAll("[data-article]")) {
    const { article, ticket } = card.dataset;
    const fresh = itsPresent.querySelector(`[data-article="${article}"]`)?.cloneNode(true);
    if (fresh) {
      if (ticket && fresh.dataset.ticket) fresh.dataset.ticket = ticket;
      fresh.querySelector("a").setAttribute("href", card.querySelector("a").getAttribute("href"));
      fresh.querySelector(".reason").replaceWith(card.querySelector(".reason"));
      card.replaceWith(fresh);
    } else if (shown.includes(article)) {
      card.remove();
    }
  }
  return list;
}

// Scrolls so that the cards in view stay where they were, though something above has come or gone.
function keepingPlace(change) {
  const top = (card) => card.getBoundingClientRect().top;
  const cards = () => [...document.querySelectorAll("[data-article]")];
  const inView = cards().filter((card) => scrollY > 0 && top(card) >= 0 && top(card) < innerHeight);
  const before = new Map(inView.map((card) => [card.dataset.article, top(card)]));
  change();
  const moves = cards().map((card) => top(card) - before.get(card.dataset.article));
  const [least] = moves.filter(Number.isFinite).sort((a, b) => Math.abs(a) - Math.abs(b));
  if (least) scrollBy(0, least);
}
