// An article's page: its buttons work without a reload, and the time spent on it is reported.

import { report } from "./seen.js";

const OPPOSITES = { like: "dislike", dislike: "like" }; // the server ends one when it gets the other

export function watchReading(form) {
  history.replaceState(null, "", location.pathname + location.hash); // an address fit to share
  form.querySelector("[value=share]")?.removeAttribute("hidden");
  let sending = Promise.resolve();
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const button = event.submitter;
    if (button.ariaBusy) return;
    button.ariaBusy = true;
    // Toggles are sent in turn, or on a slow network an earlier press might arrive last, and stand.
    const pressed = () => press(form, button).finally(() => (button.ariaBusy = null));
    if (button.dataset.toggle) sending = Promise.race([sending, leaving()]).then(pressed);
    else pressed();
  });
  if (form.dataset.dwell) timeReading(form);
}

// Settles as the page is left, which is the last moment at which a waiting press can be sent.
function leaving() {
  return new Promise((resolve) => addEventListener("pagehide", resolve, { once: true }));
}

function timeReading(form) {
  let since = document.hidden ? null : performance.now();
  let total = 0;
  function pause() {
    if (since === null) return;
    total += performance.now() - since;
    since = null;
    const seconds = Math.max(1, Math.round(total / 1000));
    report(form.dataset.dwell, [["ticket", form.elements.ticket.value], ["seconds", seconds]]);
  }
  addEventListener("pagehide", pause);
  document.addEventListener("visibilitychange", () => {
    if (document.hidden) pause();
    else since = performance.now();
  });
}

async function press(form, button) {
  const status = form.querySelector(".status");
  const { toggle } = button.dataset;
  const kind = button.value;
  status.textContent = "";
  try {
    if (kind === "share") status.textContent = await share(form.dataset);
    if (toggle || form.dataset.dwell) await send(form, kind);
  } catch (error) {
    if (error.name !== "AbortError") status.textContent = error.advice ?? form.dataset.failed;
    return;
  }
  if (!toggle) return;
  light(button, kind === toggle);
  button.disabled = !form.dataset.dwell; // where nothing is recorded, a button only undoes
  if (kind in OPPOSITES) light(form.querySelector(`[data-toggle=${OPPOSITES[kind]}]`), false);
  if (kind === "dislike") status.textContent = form.dataset.disliked;
}

function light(button, isOn) {
  button.setAttribute("aria-pressed", isOn);
  button.value = (isOn ? "un" : "") + button.dataset.toggle;
}

// Returns what to tell the reader: at worst the link itself, to copy by hand.
async function share({ address, copied }) {
  try {
    if (navigator.share) return (await navigator.share({ title: document.title, url: address }), "");
    await navigator.clipboard.writeText(address);
    return copied;
  } catch (error) {
    if (error.name === "AbortError") throw error;
    return address;
  }
}

async function send(form, kind) {
  const body = new URLSearchParams([...new FormData(form), ["do", kind], ["quietly", ""]]);
  const response = await fetch(form.action, { method: "POST", body, keepalive: true });
  if (response.ok) return;
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  throw Object.assign(new Error(), { advice: page.getElementById("advice")?.textContent });
}
