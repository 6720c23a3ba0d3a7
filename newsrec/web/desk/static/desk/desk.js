// What every page of the desk does about double clicks, Back and refused forms.

import "../newsrec/presses.js";
import "./back.js";

// A form that was refused opens at its first marked field, which may be far down.
addEventListener("load", () => {
  const marked = document.querySelector(".desk .errors");
  marked?.querySelector("[aria-invalid]")?.focus({ preventScroll: true });
  marked?.scrollIntoView({ block: "center" });
});
