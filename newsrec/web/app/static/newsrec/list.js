// A list grows as it is scrolled or pulled down, and Back finds it as it was left.

import { watchCards } from "./seen.js";

const PULL_PX = 70;
const NEAR_PX = 400;

let list;
let loading = false;
let failed = false;

// Returns whether it has put back articles that were listed earlier, and may have changed since.
export function extendList(element) {
  list = element;
  const isRestored = restore();
  keep();
  list.addEventListener("click", onClick);
  addEventListener("refreshed", () => keep(history.state?.opened));
  addEventListener("scroll", onScroll, { passive: true });
  const hint = document.querySelector(".pull");
  if (hint) watchPull(hint);
  return isRestored;
}

function keep(opened) {
  history.replaceState({ owner: document.body.dataset.owner, html: list.innerHTML, opened }, "");
}

// This runs before the page has loaded, so the browser can still scroll to where it was.
function restore() {
  const { type } = performance.getEntriesByType("navigation")[0] ?? {};
  const { owner, html, opened } = history.state ?? {};
  if (type === "reload") addEventListener("pageshow", () => scrollTo(0, 0), { once: true });
  if (type !== "back_forward" || owner !== document.body.dataset.owner) return false;
  if ("kept" in list.dataset) {
    list.innerHTML = html;
  } else if (list.querySelector(".more a")) {
    // A list such as Saved has just been sent as it is now, and lacks only its later pages.
    const cards = list.querySelector(".cards");
    const later = [...parsed(html).querySelectorAll(".card")].slice(cards.childElementCount);
    cards.append(...later.filter((card) => !isListed(card)));
  }
  list.querySelector(`[data-article="${opened}"] a`)?.focus({ preventScroll: true });
  return "kept" in list.dataset || !!list.querySelector(".more a");
}

function parsed(html) {
  return Object.assign(document.createElement("template"), { innerHTML: html }).content;
}

function isListed(card) {
  return list.querySelector(`[data-article="${card.dataset.article}"]`);
}

function onClick(event) {
  const link = event.target.closest("a");
  if (link?.closest(".more")) {
    event.preventDefault();
    link.focus(); // which Safari doesn't do for a click
    load();
  } else if (link) {
    keep(link.closest(".card")?.dataset.article);
  }
}

// Once the list has started over, or a load has failed, it goes on only when asked.
function onScroll() {
  const link = list.querySelector(".more a");
  const near = link && scrollY > 0 && link.getBoundingClientRect().top < innerHeight + NEAR_PX;
  if (near && !failed && !list.querySelector("[data-restarted]")) load();
}

async function load({ onTop } = {}) {
  const link = list.querySelector(".more a");
  if (!link) return location.assign(location.pathname);
  if (loading) return;
  const status = document.getElementById("list-status");
  status.textContent = "";
  loading = true;
  try {
    const response = await fetch(`${link.href}&part`);
    if (!response.ok) throw new Error(response.statusText);
    add(await response.text(), onTop);
    failed = false;
  } catch {
    failed = true;
  }
  loading = false;
  status.classList.toggle("unseen", !failed);
  status.textContent = failed ? list.dataset.failed : list.dataset.loaded;
}

function add(html, onTop) {
  const content = parsed(html);
  const batch = content.querySelector(".batch");
  // A list that is the same for everyone may have moved on between two of its pages.
  for (const card of content.querySelectorAll(".batch:not([data-restarted]) .card")) {
    if (isListed(card)) card.remove();
  }
  const more = list.querySelector(".more");
  const hadFocus = more.contains(document.activeElement);
  more.replaceWith(content.querySelector(".more"));
  if (batch) {
    (onTop ? list.firstElementChild : list.lastElementChild).before(batch);
    watchCards(batch);
  }
  if (hadFocus) (batch?.querySelector("a") ?? list.querySelector(".more a"))?.focus();
  keep();
}

function watchPull(hint) {
  let start = null;
  let pulled = 0;
  function show(distance) {
    pulled = distance;
    hint.style.height = `${Math.min(pulled, PULL_PX) * 0.7}px`;
    hint.textContent = pulled < PULL_PX ? hint.dataset.pull : hint.dataset.release;
  }
  document.documentElement.classList.add("pullable"); // in place of the browser's own reload
  addEventListener("touchstart", ({ touches }) => {
    start = scrollY <= 0 && touches.length === 1 ? touches[0].clientY : null;
  });
  addEventListener("touchmove", ({ touches }) => {
    if (start !== null) show(Math.max(0, touches[0].clientY - start));
  });
  addEventListener("touchcancel", () => show(0));
  addEventListener("touchend", () => {
    if (pulled >= PULL_PX) load({ onTop: true });
    show(0);
  });
}
