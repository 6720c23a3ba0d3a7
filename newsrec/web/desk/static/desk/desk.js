// What every page of the desk does about double clicks and Back.

import "../newsrec/presses.js";

// Back shows the present, unless that would lose what was typed.
let isTyped = false;
addEventListener("input", () => (isTyped = true));
addEventListener("pageshow", ({ persisted }) => persisted && !isTyped && location.replace(location.href));
