// The element of the page that holds a module's picks.

const STYLES = "{widget.css}";
const HEADING_EMS = 2;
const ROW_EMS = 6;
const ROW_WITH_SUMMARY_EMS = 12.2;
const NARROWEST_PX = 160;

// Returns a tag's box, or null while its target isn't on the page.
function boxFor(tag, { target }) {
  if (target) return document.querySelector(target);
  let box = tag.closest(".newsrec");
  if (!box && !tag.closest("body")) throw Error("A tag outside <body> needs data-target.");
  if (!box) tag.after((box = element("div", { className: "newsrec" })));
  return box;
}

// Returns the frame in which picks lie over the box's own content. The pasted line brings a shadow
// root, which holds its room, unless a script inserted it.
function frameOf(box) {
  if (!box.shadowRoot) box.attachShadow({ mode: "open" }).append(element("slot"));
  const root = box.shadowRoot;
  if (!root.adoptedStyleSheets.length) {
    // Unlike a <style>, a constructed sheet needs no 'unsafe-inline'.
    root.adoptedStyleSheets = [new CSSStyleSheet()];
    root.adoptedStyleSheets[0].replaceSync(STYLES);
    root.append(element("div", { id: "frame" }, element("div", { id: "own" }, ...root.childNodes)));
  }
  return root.firstChild;
}

// Shows the cards in place of any before. With none, an inserted tag gives up its room.
function show({ box, isInserted }, heading, cards) {
  const frame = frameOf(box);
  frame.querySelector("section")?.remove();
  frame.className = "";
  if (!cards.length) return frame.classList.toggle("vacant", isInserted);
  // Pages often hide what is :empty, and a shadow tree doesn't count as content.
  if (!box.children.length) box.append(element("span"));
  const room = box.offsetHeight / parseFloat(getComputedStyle(frame).fontSize);
  const withSummaries = HEADING_EMS + Math.ceil(cards.length / 2) * ROW_WITH_SUMMARY_EMS;
  if (room < ROW_EMS) frame.className = "roomless tall";
  if (room > withSummaries) frame.className = "tall";
  frame.style.setProperty("--picks", cards.length);
  const title = element("h2", { part: "heading" }, heading);
  frame.append(element("section", {}, title, element("ol", {}, ...cards)));
  // A flex parent may have squeezed it, or a grid have given it one column of twelve.
  if (box.offsetHeight && box.offsetWidth < NARROWEST_PX) {
    Object.assign(box.style, { minWidth: "min(100%, 300px)", gridColumn: "1 / -1" });
  }
}
