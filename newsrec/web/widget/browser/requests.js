// Calls the widget's routes.

const TIMEOUT_MS = 4000;
const LONGEST_URL = 4000; // half of what proxies commonly take
const underway = new Set();

// Returns a route's answer, or throws its problem document. No request needs a preflight.
async function call(server, key, route, fields) {
  const url = `${server}widget/${route}?${new URLSearchParams({ key })}`;
  const isLayout = route === "layout";
  const query = new URLSearchParams({ ...fields, modules: JSON.stringify(fields.modules) });
  const isShared = isLayout && !fields.reader && `${query}`.length < LONGEST_URL;
  const request = fetch(isShared ? `${url}&${query}` : url, {
    ...(!isShared && { method: "POST", body: JSON.stringify(fields) }),
    credentials: "omit",
    referrerPolicy: "no-referrer",
    keepalive: !isLayout,
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });
  underway.add(request);
  const answer = await request.finally(() => underway.delete(request));
  if (answer.status === 204) return;
  const content = await answer.json();
  if (answer.ok) return content;
  throw { ...content, message: content.detail };
}
