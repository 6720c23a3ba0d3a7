// The second click of a double click sends no form. By then the next page may have come, with
// Resume where Pause was, and to the server that would be a press of its own.

addEventListener("click", (event) => {
  const button = event.target.closest?.("button");
  if (event.detail > 1 && button?.type === "submit" && button.form?.method === "post") {
    event.preventDefault();
    event.stopPropagation(); // or it would ask for confirmation again
  }
}, true);
