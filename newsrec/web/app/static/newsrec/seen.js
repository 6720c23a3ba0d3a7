// A card is seen once half of it has been in view for a second, in a tab that is showing.

const SEEN_MS = 1000;
const GATHER_MS = 200;

const timers = new Map(); // for each card that is half in view
const observer = new IntersectionObserver(onCrossing, { threshold: 0.5 });
const watched = new WeakSet();
let waiting = [];

export function watchCards(parent) {
  for (const card of parent.querySelectorAll("[data-ticket]")) {
    if (!watched.has(card)) observer.observe(card);
    watched.add(card);
  }
}

export function report(address, fields) {
  const token = ["csrfmiddlewaretoken", document.body.dataset.token];
  navigator.sendBeacon(address, new URLSearchParams([token, ...fields]));
}

function onCrossing(entries) {
  for (const { target, intersectionRatio } of entries) {
    clearTimeout(timers.get(target));
    if (intersectionRatio >= 0.5) startTimer(target);
    else timers.delete(target);
  }
}

function startTimer(card) {
  timers.set(card, document.hidden ? 0 : setTimeout(markSeen, SEEN_MS, card));
}

function markSeen(card) {
  observer.unobserve(card);
  timers.delete(card);
  if (waiting.push(["ticket", card.dataset.ticket]) === 1) setTimeout(send, GATHER_MS);
}

function send() {
  if (waiting.length) report(document.body.dataset.seen, waiting);
  waiting = [];
}

addEventListener("pagehide", send);
document.addEventListener("visibilitychange", () => {
  send();
  for (const [card, timer] of timers) {
    clearTimeout(timer);
    startTimer(card);
  }
});
