// Stacks any table that is wider than its place: each row becomes a block of labelled cells.
// Only a browser knows whether one fits, since that depends on its text. desk.css has the layout.

// The characters past which a cell gets two columns, and a line to itself.
const [MIDDLING, LONG] = [16, 36];
const textOf = (cell) => cell.textContent.trim();
const isMarker = (cell) => cell.matches(".place:not(.n), :has(> [type=checkbox])");

/** Gives each cell the text of the heading above it, and a class for its part in the block. */
function label(table) {
  let headings = [];
  for (const row of table.rows) {
    const cells = [...row.cells];
    if (row.parentElement.matches("thead")) {
      headings = cells.map((cell) => (cell.ariaHidden ? "" : textOf(cell)));
      continue;
    }
    const name = cells.find((cell) => !isMarker(cell));
    cells.forEach((cell, place) => {
      const needsLabel = cell === name ? /^\d+$/.test(textOf(cell)) : !isMarker(cell);
      if (needsLabel && headings[place]) cell.dataset.label = headings[place];
      cell.classList.toggle("marker", isMarker(cell));
      cell.classList.toggle("middling", !cell.children.length && textOf(cell).length > MIDDLING);
      cell.classList.toggle("long", cell === name || textOf(cell).length > LONG);
      cell.classList.toggle("vacant", !textOf(cell) && !cell.querySelector("input, img, [style]"));
    });
  }
}

function fit(table) {
  table.classList.remove("stacked");
  const place = table.parentElement;
  const { paddingLeft, paddingRight } = getComputedStyle(place);
  const room = place.clientWidth - parseFloat(paddingLeft) - parseFloat(paddingRight);
  if (table.offsetWidth > room + 1) {
    label(table);
    table.classList.add("stacked");
  }
}

const fitAll = () => document.querySelectorAll("table.list").forEach(fit);
let width;
// The page's content is also resized by the sidebar, and at first by fonts and pictures.
new ResizeObserver(([{ contentRect }]) => {
  if (contentRect.width !== width) requestAnimationFrame(fitAll);
  width = contentRect.width;
}).observe(document.getElementById("main") ?? document.body);
for (const name of ["htmx:afterSwap", "htmx:afterSettle", "toggle"]) addEventListener(name, fitAll, true);
document.fonts.ready.then(fitAll);
fitAll();
