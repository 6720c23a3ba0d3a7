// Makes one element's content the same as another's by the fewest changes, so that what stays
// keeps its focus, its listeners and anything that was typed into it.

export function patch(element, wanted) {
  const unused = [...element.childNodes];
  const pairs = [...wanted.childNodes].map((child) => {
    const index = unused.findIndex((each) => keyOf(each) === keyOf(child));
    return [index < 0 ? child : unused.splice(index, 1)[0], child];
  });
  for (const node of unused) node.remove();
  for (const [index, [node, child]] of pairs.entries()) {
    if (element.childNodes[index] !== node) element.insertBefore(node, element.childNodes[index] ?? null);
    if (node.isEqualNode(child)) continue;
    if (node instanceof Element) {
      copyAttributes(node, child);
      patch(node, child);
    } else {
      node.nodeValue = child.nodeValue;
    }
  }
}

function keyOf(node) {
  const names = ["id", "class", "name", "action", "data-article", "data-toggle"];
  return `${node.nodeName} ${names.map((name) => node.getAttribute?.(name))}`;
}

// Scripts reveal what needs them, so `hidden` is theirs.
function copyAttributes(element, wanted) {
  for (const name of new Set([...element.getAttributeNames(), ...wanted.getAttributeNames()])) {
    const value = wanted.getAttribute(name);
    if (name === "hidden" || value === element.getAttribute(name)) continue;
    if (value === null) element.removeAttribute(name);
    else element.setAttribute(name, value);
  }
}
