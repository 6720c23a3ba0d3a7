// Starts Swagger UI, and supplies what an example can't hold: issued values and Ghost's signature.
"use strict";

const SIGNATURE = "X-Ghost-Signature";
const issued = new Map(); // the site's latest value for each stand-in, such as PASS

/** Keeps the values that the document's links take from this answer. */
function keepIssued(response) {
  if (!response.ok || !response.body || response.body.openapi) return response;
  const asked = new URL(response.url, location).pathname;
  for (const [path, { post }] of Object.entries(ui.specSelectors.specJson().toJS().paths ?? {})) {
    if (!new RegExp(`${path.replace(/{\w+}/g, "[^/]+")}$`).test(asked)) continue;
    for (const link of Object.values(post?.responses[200]?.links ?? {})) {
      const [source] = Object.values(link.parameters ?? link.requestBody);
      issued.set(link["x-stand-in"], response.body[source.split("#/")[1]]);
    }
  }
  return response;
}

async function completed(request) {
  for (const [standIn, value] of issued) {
    request.url = request.url.replace(`/${standIn}/`, `/${value}/`);
    request.body &&= request.body.replace(`"${standIn}"`, JSON.stringify(value));
  }
  const secret = request.headers[SIGNATURE];
  if (secret) request.headers[SIGNATURE] = await signature(secret, request.body);
  return request;
}

/** Returns the signature that Ghost would send with this body now. */
async function signature(secret, body) {
  if (!crypto.subtle) throw new Error("A browser can sign only on HTTPS or on localhost.");
  const bytes = (text) => new TextEncoder().encode(text);
  const hmac = { name: "HMAC", hash: "SHA-256" };
  const key = await crypto.subtle.importKey("raw", bytes(secret), hmac, false, ["sign"]);
  const time = Date.now();
  const digest = new Uint8Array(await crypto.subtle.sign(hmac, key, bytes(body + time)));
  const hex = Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("");
  return `sha256=${hex}, t=${time}`;
}

/** Makes a link in the introduction open its route here. Swagger UI would open another tab. */
function openRoute(event) {
  const link = event.target.closest(".info a[href^='#/']");
  if (!link) return;
  event.preventDefault();
  const [, tag, id] = link.hash.split("/");
  ui.layoutActions.show(["operations-tag", tag], true);
  ui.layoutActions.show(["operations", tag, id], true);
  requestAnimationFrame(() => document.getElementById(`operations-${tag}-${id}`).scrollIntoView());
}

const isDelete = (operation) => operation.get("method") === "delete";
const ui = SwaggerUIBundle({
  url: "{{ schema_url|escapejs }}",
  dom_id: "#swagger-ui",
  deepLinking: true,
  defaultModelsExpandDepth: 0,
  displayOperationId: true,
  operationsSorter: (one, other) => isDelete(one) - isDelete(other),
  requestInterceptor: completed,
  responseInterceptor: keepIssued,
});
addEventListener("click", openRoute);
