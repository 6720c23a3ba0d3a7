// Reads a script tag.

// Returns a tag's options, named as the API names them. Its attributes overrule its URL's query,
// which is all that Google Tag Manager keeps of a tag.
function optionsOf(tag) {
  const options = { list: "recommended", limit: 4 };
  // HTML reads an unescaped "&not-tag" as "¬-tag".
  const query = new URLSearchParams(new URL(tag.src).search.replace(/%C2%AC(?=.tag=)/, "&not"));
  query.delete("token"); // URLs end up in logs
  for (const [name, value] of [...query, ...Object.entries(tag.dataset)]) {
    if (!value.trim() && name !== "layer") continue;
    options[name.replace(/-|(?=[A-Z])/g, "_").toLowerCase()] = value;
  }
  return options;
}

// Returns all the page's tags for the same script, even those that have yet to run. A consent
// banner holds a script back by giving it another type.
function tagsLike(tag) {
  const file = ({ src }) => src.split(/[?#]/)[0];
  const alike = (other) => file(other) === file(tag) && /^$|javascript/i.test(other.type);
  return [...[...document.scripts].filter(alike), tag];
}
