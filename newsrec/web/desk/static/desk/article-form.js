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
let isSaving = false;

form.addEventListener("submit", () => (isSaving = true));
form.addEventListener("input", () => (isSaving = false));
addEventListener("beforeunload", (event) => {
  if (!isSaving && ("unsaved" in form.dataset || contents() !== opened)) event.preventDefault();
});
