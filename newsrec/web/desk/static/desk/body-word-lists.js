// Word copies a list as paragraphs, each with its level in a style and its bullet as text.

import { Extension } from "django-prose-editor/editor";

function withLists(html) {
  if (!html.includes("mso-list")) return html;
  const page = new DOMParser().parseFromString(html, "text/html");
  let open = []; // the list at each level
  for (const paragraph of page.querySelectorAll("p[style*='mso-list']")) {
    const level = Number(paragraph.getAttribute("style").match(/level(\d)/)?.[1]);
    const bullet = paragraph.querySelector("[style*='Ignore']");
    if (!level || !bullet) continue;
    open = paragraph.previousElementSibling === open[0] ? open.slice(0, level) : [];
    const tag = /^\s*\(?\w+[.)]/.test(bullet.textContent) ? "OL" : "UL";
    if (open.length === level && open.at(-1).tagName !== tag) open.pop();
    if (open.length < level) {
      const list = page.createElement(tag);
      if (open.length) open.at(-1).lastChild.append(list);
      else paragraph.before(list);
      open.push(list);
    }
    bullet.remove();
    open.at(-1).appendChild(page.createElement("li")).append(paragraph);
  }
  return page.body.innerHTML;
}

export const WordLists = Extension.create({ name: "wordLists", transformPastedHTML: withLists });
