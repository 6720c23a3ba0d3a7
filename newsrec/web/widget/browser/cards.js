// Draws one pick.

const RTL_SCRIPTS = /Arab|Hebr|Thaa|Syrc|Nkoo|Adlm|Rohg/;
const RTL_LETTERS = /[\u0590-\u08ff]/g;

// Undefined for a tag that names no language.
function localeNamed(tag) {
  try {
    return new Intl.Locale(tag.replaceAll("_", "-"));
  } catch {}
}

// A text runs as its language does, or else as most of its letters do. dir="auto" would go by its
// first letter, which in a headline is often a foreign name's.
function directionOf(text, language) {
  const script = localeNamed(language)?.maximize().script;
  const count = (letters) => text.match(letters)?.length;
  const isRtl = script ? RTL_SCRIPTS.test(script) : 2 * count(RTL_LETTERS) > count(/\p{L}/gu);
  return isRtl ? "rtl" : "ltr";
}

// Marks and the date are never cut short. Each detail is isolated, so none reorders the next.
function detailsOf(item, locale) {
  const day = new Date(item.published_at).toLocaleDateString(locale, { dateStyle: "medium" });
  const facts = [item.category, item.publisher]
    .filter(Boolean)
    .flatMap((fact) => [" · ", element("bdi", {}, fact)]);
  const date = element("time", { dateTime: item.published_at }, element("bdi", {}, day));
  if (facts.length) date.prepend(" · ");
  return element(
    "small",
    { part: "details" },
    ...item.marks.map(({ name, text }) => element("mark", { part: `mark ${name}-mark` }, text)),
    element("span", {}, element("span", {}, ...facts.slice(1)), date),
  );
}

function card(item, { options, locale }) {
  const prose = (name, part) => {
    const properties = { part, lang: item.language ?? "" };
    const text = item[part];
    return text && element(name, { ...properties, dir: directionOf(text, item.language) }, text);
  };
  const text = element("div", {}, prose("b", "title"), prose("p", "summary"));
  text.append(detailsOf(item, locale));
  const link = element("a", item.url && { href: item.url }, text);
  if (item.kind === "sponsored") link.rel = "sponsored";
  if (item.image_url && options.pictures !== "false") {
    const picture = element("img", {
      alt: item.image_alt || "", part: "picture", loading: "lazy",
      referrerPolicy: "no-referrer", src: item.image_url
    });
    // Hidden and not removed, so that the words beside it stay where they are.
    picture.onerror = () => (picture.style.visibility = "hidden");
    link.append(picture);
  }
  return element("li", { part: "pick" }, link);
}

// Reports a reader's pick when it is seen, and when it is followed.
function watch(row, { ticket, url }, report) {
  if (!ticket) return;
  whenSeen(row, () => report({ type: "impression", ticket }));
  // Button 2 only opens a menu.
  row.onclick = row.onauxclick = ({ button }) => {
    if (url && button < 2) report({ type: "read", ticket });
  };
}
