// Fills all of a page's modules with one request, so that no article shows twice.

const FILTERS = [
  "category", "publisher", "author", "tag", "not_tag", "language", "edition", "kind", "access",
  "max_age_hours", "surface",
];
const MOST_IN_A_REQUEST = 200;

const inPageOrder = (one, other) => (one.box.compareDocumentPosition(other.box) & 2 ? 1 : -1);

// Keeps a module's name, or gives it the first that no other has: hot, hot-2, hot-3.
function giveName(module, others) {
  const { options } = module;
  const wanted = (options.module || options.surface || options.list).trim();
  const taken = others.map(({ name }) => name?.toLowerCase());
  for (let number = 1; !module.name; number++) {
    const next = number > 1 ? `${wanted}-${number}` : wanted;
    if (!taken.includes(next.toLowerCase())) module.name = next;
  }
}

// Returns the first modules that one request can hold. It has one key and one language.
function batchOf(due) {
  const [{ options, locale, isAlone }] = due;
  let room = MOST_IN_A_REQUEST;
  // Counting each as 10 to 20 picks also keeps to the server's 20 modules.
  const fits = ({ limit }) => (room -= Math.min(Math.max(limit, 10) || 10, 20)) >= 0;
  const alike = due.filter((each) => each.options.key === options.key && each.locale === locale);
  return isAlone ? [due[0]] : alike.filter((each) => fits(each.options));
}

function requestFor({ name, options }, shown) {
  const fields = { name, list: options.list, limit: options.limit };
  for (const filter of FILTERS) fields[filter] = options[filter];
  fields.candidates = options.candidates?.split(",").map((id) => id.trim());
  const exclude = [options.exclude ?? [], shown].flat();
  return exclude.length ? { ...fields, exclude } : fields;
}

function why({ errors: [fault] = [], message }) {
  return fault?.field ? `${fault.field} ${fault.detail}` : message;
}

// The tickets stay out of it, since any script on the page can read the data layer.
function pushToLayer(layer, request_id, { name, list, items }) {
  items = items.map(({ id, title, url }, index) => ({ id, title, url, position: index + 1 }));
  const newsrec = { module: name, list, request_id, items };
  (window[layer] ??= []).push({ event: "newsrec_picks", newsrec });
}

// Returns a way to add a module. Those added together share a request, and later ones leave out
// what is shown. All are filled anew when the visitor becomes another reader.
function layoutFor(visitor) {
  const byBox = new Map();
  let filling = Promise.resolve();
  let hasAsked;

  function fill(module, reader, answer, place) {
    const filled = answer?.modules[place];
    const items = filled?.items ?? [];
    const { options, box } = module;
    Object.assign(module, { filledFor: reader, shown: items.map(({ id }) => id) });
    if (byBox.get(box) !== module) return;
    const cards = items.map((item) => card(item, module));
    show(module, options.heading || filled?.heading, cards);
    const report = (event) => visitor.report(reader, event);
    cards.forEach((row, index) => watch(row, items[index], report));
    if (!items.length || !("layer" in options)) return;
    pushToLayer(options.layer || "dataLayer", answer.request_id, filled);
  }

  async function ask(fields, key) {
    hasAsked = true;
    const answer = await visitor.ask("layout", fields, key);
    visitor.isCounted = answer.counts && !navigator.globalPrivacyControl;
    visitor.changed();
    return answer;
  }

  async function fillNext() {
    for (let settled; settled !== visitor.settled; ) await (settled = visitor.settled);
    const reader = visitor.reader();
    for (const box of byBox.keys()) if (!box.isConnected) byBox.delete(box);
    const modules = [...byBox.values()].sort(inPageOrder);
    const due = modules.filter(({ filledFor }) => filledFor !== reader);
    // A page with no module still has to learn whether its read is counted.
    if (!due.length) return reader || hasAsked || ask({ modules: [] });

    for (const module of due) giveName(module, modules);
    const batch = batchOf(due);
    const [{ options, locale }] = batch;
    const shown = modules.flatMap((module) => (due.includes(module) ? [] : module.shown));
    const fields = { ...visitor.page, locale, modules: batch.map((m) => requestFor(m, shown)) };
    let answer, error;
    try {
      answer = await ask(reader ? { ...fields, reader } : fields, options.key);
    } catch (thrown) {
      error = thrown;
    }
    if (reader !== visitor.reader()) return fillNext();
    // One tag's bad option refuses them all, so then each asks by itself.
    if ([400, 403].includes(error?.status) && batch[1]) {
      for (const module of batch) module.isAlone = true;
    } else {
      if (error) warn(`No picks for ${batch.map(({ name }) => name).join(", ")}: ${why(error)}`);
      batch.forEach((module, place) => fill(module, reader, answer, place));
    }
    return fillNext();
  }

  const refresh = () => (filling = filling.then(fillNext).catch(warn));
  visitor.changes.addEventListener("change", refresh);

  return (module) => {
    const { box } = module;
    frameOf(box); // which throws now, for this tag alone, if the element can't hold picks
    const locale = localeNamed(box.closest("[lang]")?.lang)?.baseName ?? "en";
    byBox.set(box, { ...module, locale, filledFor: null });
    refresh();
  };
}
