// A picture that fails to load leaves no hole, and doesn't come back when its page is refreshed.

const failed = new Set();

export function watchPictures() {
  addEventListener("error", ({ target }) => target.matches?.("img") && drop(target), true);
  for (const picture of document.querySelectorAll("img")) {
    if (picture.complete && !picture.naturalWidth) drop(picture);
  }
}

export function dropFailedPictures(page) {
  for (const picture of page.querySelectorAll("img")) {
    if (failed.has(picture.getAttribute("src"))) picture.remove();
  }
}

function drop(picture) {
  failed.add(picture.getAttribute("src"));
  picture.remove();
}
