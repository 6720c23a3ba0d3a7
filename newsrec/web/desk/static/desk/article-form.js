// An article's form: it previews a chosen picture, and warns before unsaved changes are left behind.

const form = document.getElementById("article");
const picture = form.querySelector("[name=picture]");
const preview = document.getElementById("picture");

// The page of a new article gets an address of its own, by which the desk knows it after Back.
if (!location.search && location.pathname.endsWith("/new/")) {
  history.replaceState(null, "", `?draft=${crypto.getRandomValues(new Uint32Array(2)).join("")}`);
}

picture.addEventListener("change", () => {
  const [file] = picture.files;
  // A request that is too large is refused whole, with all that was typed.
  const isTooLarge = file?.size > picture.dataset.mostBytes;
  picture.setCustomValidity(isTooLarge ? picture.dataset.tooLarge : "");
  picture.reportValidity();
  preview.hidden = !file || isTooLarge;
  if (!preview.hidden) preview.src = URL.createObjectURL(file);
});
preview.addEventListener("error", () => (preview.hidden = true));

const contents = () => JSON.stringify([...new FormData(form)].map(([, value]) => value.name ?? value));
const opened = contents();
let mayLeave = false;

form.addEventListener("submit", () => {
  mayLeave = true;
  // If a request to the page's own address fails, Chromium's error takes the page's place in the
  // history, with all that was typed. So the form goes to another, and Back returns to the text.
  const address = new URL(location);
  if (address.searchParams.has("sent")) address.searchParams.delete("sent");
  else address.searchParams.set("sent", "");
  form.querySelector(".in-reach button").formAction = address;
});
addEventListener("desk:renew", () => (mayLeave = true));
form.addEventListener("input", () => (mayLeave = false));
addEventListener("beforeunload", (event) => {
  if (!mayLeave && ("unsaved" in form.dataset || contents() !== opened)) event.preventDefault();
});
