// A page is loaded afresh once the browser has another reader, so that neither Back nor a tab left
// open shows it to them.

export function watchOwner() {
  if (!document.body.dataset.ownerCookie) return; // it is nobody's page
  // Over plain HTTP, the server lets a browser keep a reader's pages only where this runs.
  if (!isSecureContext) document.cookie = "newsrec_script=1; path=/; samesite=lax";
  const { type } = performance.getEntriesByType("navigation")[0] ?? {};
  if (type === "back_forward") check();
  addEventListener("pageshow", ({ persisted }) => persisted && check());
  document.addEventListener("visibilitychange", check);
}

function check() {
  const { owner, ownerCookie } = document.body.dataset;
  const cookie = document.cookie.split("; ").find((each) => each.startsWith(`${ownerCookie}=`));
  const isAnothers = cookie && cookie !== `${ownerCookie}=${owner}`;
  document.body.style.display = isAnothers ? "none" : "";
  // A page is also hidden as the browser leaves it, say on signing in, and mustn't call it back.
  if (!isAnothers || document.hidden) return;
  location.replace(location.pathname + location.search); // a reload would send a form again
}
