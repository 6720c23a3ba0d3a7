// The switch for Web Push. The browser is asked for permission only once the reader presses it.

export function offerPush(section) {
  if (!("serviceWorker" in navigator && "PushManager" in window)) return;
  const form = section.querySelector("form");
  const button = form.querySelector("button");
  const status = form.querySelector(".status");
  section.hidden = false;
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const wanted = button.getAttribute("aria-pressed") !== "true";
    status.textContent = "";
    try {
      await (wanted ? subscribe(form) : unsubscribe(form));
      button.setAttribute("aria-pressed", wanted);
    } catch {
      status.textContent = form.dataset[Notification.permission === "denied" ? "denied" : "failed"];
    }
  });
}

async function subscribe(form) {
  // First of all, since Safari asks only in direct answer to a press.
  if ((await Notification.requestPermission()) !== "granted") throw new Error("not allowed");
  const { pushManager } = await activated(await navigator.serviceWorker.register(form.dataset.worker));
  // One that is left may be another reader's, or for an earlier key.
  await (await pushManager.getSubscription())?.unsubscribe();
  const options = { userVisibleOnly: true, applicationServerKey: form.dataset.key };
  const { endpoint, keys } = (await pushManager.subscribe(options)).toJSON();
  await post(form, { endpoint, ...keys, timezone: Intl.DateTimeFormat().resolvedOptions().timeZone });
}

async function unsubscribe(form) {
  await post(form, { stop: "" });
  const registration = await navigator.serviceWorker.getRegistration(form.dataset.worker);
  await registration?.unregister();
}

// The worker controls no page, so `navigator.serviceWorker.ready` would never settle.
function activated(registration) {
  if (registration.active) return registration;
  const worker = registration.installing ?? registration.waiting;
  return new Promise((resolve, reject) => {
    worker.addEventListener("statechange", () => {
      if (worker.state === "activated") resolve(registration);
      if (worker.state === "redundant") reject(new Error("the worker failed"));
    });
  });
}

async function post(form, fields) {
  const body = new URLSearchParams([...new FormData(form), ...Object.entries(fields)]);
  const response = await fetch(form.action, { method: "POST", body });
  if (!response.ok) throw new Error(response.statusText);
}
