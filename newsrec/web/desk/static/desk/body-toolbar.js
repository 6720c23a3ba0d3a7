// The body editor's toolbar: one stop for the Tab key, within which the arrow keys move.

import { Menu } from "django-prose-editor/editor";

const GROUPS = [
  { bold: "Bold", italic: "Italic", link: "Link" },
  { heading2: "Subheading", heading3: "Minor subheading" },
  { bulletList: "Bulleted list", orderedList: "Numbered list", blockquote: "Quotation" },
  { "history:undo": "Undo", "history:redo": "Redo" },
  {
    table: "Insert a table",
    "table:addRowAfter": "Add a row",
    "table:deleteRow": "Delete the row",
    "table:addColumnAfter": "Add a column",
    "table:deleteColumn": "Delete the column",
    "table:deleteTable": "Delete the table",
  },
];
const isToggle = (name) => !/^(history|table)/.test(name);

function items({ editor, menu }) {
  const defined = menu.items("marks link nodes history table");
  const labelled = ([name, label]) => {
    const item = defined.find((each) => each.name === name);
    const active = isToggle(name) ? () => isActive(editor, name) : item.active;
    const update = () => isToggle(name) && (item.button.ariaPressed = active());
    Object.assign(item.button, { title: label, ariaLabel: label, tabIndex: name === "bold" ? 0 : -1 });
    return { ...item, active, update };
  };
  return GROUPS.map((group) => menu.buttonGroup({ editor }, Object.entries(group).map(labelled)));
}

function isActive(editor, name) {
  const level = name.match(/^heading(\d)/)?.[1];
  return level ? editor.isActive("heading", { level: Number(level) }) : editor.isActive(name);
}

function moveFocus(event) {
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (!step) return;
  const buttons = [...event.currentTarget.querySelectorAll("button:not(.hidden)")];
  buttons.at((buttons.indexOf(event.target) + step) % buttons.length).focus();
}

export const Toolbar = Menu.extend({
  onCreate(event) {
    this.parent(event);
    Object.assign(this.storage.dom, { role: "toolbar", ariaLabel: "Formatting", onkeydown: moveFocus });
  },
}).configure({ items });
