"""Host pages that are hard on the widget, with checks that run in any browser."""

ARABIC = "BBC تعلن عن إطلاق خدمة جديدة في المنطقة"
ENGLISH = "القاهرة is the new name of a long ferry"
LONG = "A headline that runs on for so long that it needs every line that a pick has for it " * 2

# The class of a tag's parent, and its styles.
PARENTS = {
    "plain": "",
    "icons": "& svg { width: 1em; height: 1em }",
    "fluid": "& svg { max-width: 100%; height: auto } & div { display: block }",
    "flex": "display: flex; &::before { content: ''; flex: 0 1 9000px }",
    "column": "display: flex; flex-direction: column; align-items: center",
    "stretched": "display: flex; height: 3000px",
    "grid": "display: grid; grid-template-columns: repeat(12, 1fr)",
    "float": "float: left; & :empty { display: none }",
    "gapless": "font-size: 0; line-height: 0; white-space: nowrap; text-indent: -999em",
    "large": "width: 340px; & ::part(title) { font-size: 1.7em }",
}
CSS = "".join(f".{name} {{ {rules} }}" for name, rules in PARENTS.items()) + "hr { clear: both }"
PICKS = 4 * len(PARENTS)

# Returns what is wrong with the picks of each box, by its parent's class.
FAULTS = """() => [...document.querySelectorAll(".newsrec")].flatMap((box) => {
    const outer = box.getBoundingClientRect(), faults = new Set();
    const parts = box.shadowRoot.querySelectorAll("h2, li, b, small, mark");
    if (!parts.length) faults.add("no picks");
    if (outer.width < 160) faults.add("narrow");
    for (const part of parts) {
        const { top, bottom, left, right, height } = part.getBoundingClientRect();
        if (height < 12 || height > 400) faults.add(`${part.localName} is ${height} px high`);
        if (top < outer.top - 1 || bottom > outer.bottom + 1) faults.add("cut off below");
        if (left < outer.left - 1 || right > outer.right + 1) faults.add("cut off at a side");
    }
    for (const list of box.shadowRoot.querySelectorAll("ol, li, small")) {
        const { scrollHeight, clientHeight, scrollWidth, clientWidth } = list;
        const over = Math.max(scrollHeight - clientHeight, scrollWidth - clientWidth);
        if (over > 1) faults.add(`${list.localName} overflows`);
    }
    return [...faults].map((fault) => `${box.parentNode.className}: ${fault}`);
})"""

# Returns each title's direction, and its details' characters from right to left, as they are drawn.
DRAWN = """() => Object.fromEntries(
    [...document.querySelector(".newsrec").shadowRoot.querySelectorAll("li")].map((pick) => {
        const letters = [], texts = document.createTreeWalker(pick.querySelector("small"), 4);
        for (let text; (text = texts.nextNode()); ) {
            for (let at = 0; at < text.length; at++) {
                const range = new Range();
                range.setStart(text, at);
                range.setEnd(text, at + 1);
                const { x, width } = range.getBoundingClientRect();
                if (width > 1) letters.push([x, text.data[at]]);
            }
        }
        const title = pick.querySelector("b");
        const details = letters.sort(([a], [b]) => b - a).map(([, letter]) => letter).join("");
        return [title.textContent, [getComputedStyle(title).direction, details]];
    })
)"""
RIGHT_TO_LEFT = {"lang": "ar-MA", "css": "html { direction: rtl }"}
# Read from the right: the publisher, and then the day, the month and the year.
_DETAILS = f"{'Reuters'[::-1]} · {'/'.join(part[::-1] for part in ('02', '01', '2026'))}"
AS_DRAWN = {ARABIC: ["rtl", _DETAILS], ENGLISH: ["ltr", _DETAILS]}


def publish_in_two_directions(site):
    fields = {
        "publisher": "Reuters",
        "published_at": "2026-01-02T12:00Z",
    }
    site.publish("arabic", title=ARABIC, language="ar", **fields)
    site.publish("english", title=ENGLISH, language="en", **fields)
    site.settle()


def publish_many(site):
    for number in range(PICKS):
        site.publish(f"long{number}", title=f"{number} {LONG}", image_url="/picture.svg")
    site.settle()


def content(publisher):
    """Returns the pasted line and a bare tag in each of the parents."""
    tags = (publisher.tag, publisher.bare_tag)
    options = 'data-list="latest" data-limit="2"'
    return "".join(
        f'<div class="{name}">{tag(options)}</div><hr>' for name in PARENTS for tag in tags
    )
