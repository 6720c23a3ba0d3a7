// The body editor's links. It takes only those that the server keeps, so none vanishes on saving.

import { Link as BaseLink, updateAttrsDialog } from "django-prose-editor/editor";

const isKept = (href) => /^(https?:\/\/[^\s/?#]+([/?#]|$)|mailto:.)/i.test(href) && URL.canParse(href);

/** Returns what was typed as a whole address, if it is an e-mail address or starts with a host. */
function completed(typed) {
  if (/^[^\s:/@]+@[^\s/@]+$/.test(typed)) return `mailto:${typed}`;
  return /^[^\s:/.]+(\.[^\s:/.]+)+([:/?#]|$)/.test(typed) ? `https://${typed}` : typed;
}

/** Asks for an address until it is usable. Returns "" for no link, and undefined if cancelled. */
async function ask(editor, href, description) {
  const fields = { href: { type: "string", title: "Address", description } };
  const answer = await updateAttrsDialog(fields, { title: "Link", submitText: "Apply" })(editor, { href });
  const typed = answer && completed(answer.href.trim());
  if (!typed || isKept(typed)) return typed ?? undefined;
  return ask(editor, typed, "Give a whole one, such as https://example.com/page, or an e-mail address.");
}

async function editLink(editor) {
  const href = await ask(editor, editor.getAttributes("link").href);
  const chain = editor.chain().focus();
  if (href === "") chain.unsetLink();
  else if (href && editor.state.selection.empty && !editor.isActive("link")) {
    chain.insertContent({ type: "text", text: href, marks: [{ type: "link", attrs: { href } }] });
  } else if (href) chain.extendMarkRange("link").setLink({ href });
  chain.run();
}

export const Link = BaseLink.extend({
  inclusive: false,

  addMenuItems({ menu, buttons }) {
    menu.defineItem({
      name: "link",
      groups: "link",
      button: buttons.material("insert_link"),
      command: editLink,
      active: (editor) => editor.isActive("link"),
    });
  },

  addKeyboardShortcuts: () => ({ "Mod-k": ({ editor }) => Boolean(editLink(editor)) }),
}).configure({ isAllowedUri: isKept, shouldAutoLink: isKept });
