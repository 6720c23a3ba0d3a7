// Makes an editor of an article's body, with django-prose-editor's build of Tiptap.
// Its schema has all that `safe_html.py` lets through, so that an edit drops none of it.

import * as prose from "django-prose-editor/editor";
import { Link } from "./body-links.js";
import { Toolbar } from "./body-toolbar.js";
import { WordLists } from "./body-word-lists.js";

const markOf = (tag) =>
  prose.Mark.create({ name: tag, parseHTML: () => [{ tag }], renderHTML: () => [tag, 0] });

const alsoFrom = (node, ...rules) =>
  node.extend({
    parseHTML() {
      return [...this.parent(), ...rules];
    },
  });

// A figure whose picture was removed on its way in has nothing left to keep.
const Figure = prose.Node.create({
  name: "wrappingFigure",
  group: "block",
  content: "block+",
  parseHTML: () => [{ tag: "figure", getAttrs: (figure) => Boolean(figure.textContent.trim()) && null }],
  renderHTML: () => ["figure", 0],
});

// Each block runs in the direction of its own text.
const Direction = prose.Extension.create({
  name: "direction",
  addProseMirrorPlugins() {
    const { Decoration, DecorationSet } = prose.pm.view;
    const decorations = ({ doc }) => {
      const blocks = [];
      doc.forEach((node, at) => blocks.push(Decoration.node(at, at + node.nodeSize, { dir: "auto" })));
      return DecorationSet.create(doc, blocks);
    };
    return [new prose.Plugin({ props: { decorations } })];
  },
});

const textarea = document.querySelector("[data-body-editor]");
const label = textarea.labels[0];
const editor = prose.createTextareaEditor(textarea, [
  ...[prose.Document, prose.Text, prose.HardBreak, prose.Blockquote, prose.HorizontalRule],
  alsoFrom(prose.Paragraph, { tag: "dt" }, { tag: "dd" }),
  alsoFrom(prose.Heading, { tag: "h1", attrs: { level: 2 } }).configure({ levels: [2, 3, 4, 5, 6] }),
  prose.BulletList,
  prose.OrderedList.configure({ enableListAttributes: false }),
  prose.ListItem.extend({ content: "block+" }),
  ...[prose.Table, prose.TableRow, prose.TableHeader, prose.TableCell, prose.CodeBlock, Figure],
  ...[prose.Bold, prose.Italic, prose.Underline, prose.Strike, prose.Subscript, prose.Superscript],
  ...[prose.Code.extend({ excludes: "" }), markOf("cite"), markOf("q"), Link],
  ...[prose.History, prose.Dropcursor, prose.Gapcursor, Direction, Toolbar, WordLists],
]);

label.id = "body-label";
label.addEventListener("click", () => editor.commands.focus());
editor.setOptions({
  editorProps: {
    attributes: { role: "textbox", "aria-multiline": "true", "aria-labelledby": label.id },
    // In pixels, to keep the caret clear of the toolbar and of Save.
    scrollThreshold: { top: 70, bottom: 70, left: 0, right: 0 },
    scrollMargin: { top: 80, bottom: 80, left: 5, right: 5 },
  },
});

// The editor spells HTML its own way, so a body that is back as it was must be posted as it came.
const opened = { doc: editor.state.doc, html: textarea.value };
let shown = opened.html;
editor.on("update", () => {
  if (editor.state.doc.eq(opened.doc)) textarea.value = opened.html;
  shown = textarea.value;
});
// After Back, a browser puts what was typed into the text area, and tells nobody.
addEventListener("pageshow", () => {
  if (textarea.value !== shown) editor.commands.setContent(textarea.value);
});
