"""Turns what WordPress stores of a post into HTML, and takes its own additions off an excerpt."""

import re

_SHORTCODE = re.compile(
    r"<(?P<verbatim>pre|code)\b(?>[^<]++|<(?!/?(?P=verbatim)\b))*+"
    r"|\[(?P<escape>\[)?(?P<end>/)?(?P<name>[A-Za-z][\w-]*+)(?P<options>[\s/=][^\[\]]*+)?\]"
    r"(?(escape)\])",
    re.ASCII,
)
_OPTION = re.compile(r"[\w-]=\S")
# These enclose an address or a script, and no prose.
_PLAYER = re.compile(r"\[(embed|video|audio|youtube|vimeo|vc_raw_html|vc_raw_js)\b[^\[]*+\[/\1\]")
_CAPTIONED = re.compile(
    r"\[(?:wp_)?caption\b[^\[\]]*+\]\s*+((?:<a\s[^<>]*+>\s*+)?<img\s[^<>]*+>(?:\s*+</a>)?)"
    r"((?>[^\[]++|\[(?!/?(?:wp_)?caption\b))*+)\[/(?:wp_)?caption\]"
)
_KNOWN = {"gallery", "playlist", "audio", "video", "embed", "youtube", "vimeo", "tweet", "newsrec"}
_COMMENT = re.compile(r"<!--(?>[^-]++|-(?!->))*+(?:-->)?")
_EMBED = re.compile(r"\n[ \t]*+(?:<p>)?https?://[^\s<]++(?:</p>)?[ \t]*+(?=\n)")
_BLOCK_NAMES = (
    "p|div|h[1-6]|[uod]l|li|d[dt]|blockquote|figure|figcaption|table|t[rdh]|thead|tbody|tfoot|hr"
    "|section|article|aside|header|footer|address|details|summary|form"
)
_BLOCK = re.compile(
    rf"(<(pre|script|style|svg)\b.*?(?:</\2>|\Z)|</?(?:{_BLOCK_NAMES})\b[^<>]*+>)",
    re.DOTALL | re.IGNORECASE,
)
_HOLDS_ONE_PARAGRAPH = re.compile(r"<(p|h[1-6]|li|d[dt]|t[dh]|figure|figcaption|summary)\b", re.I)
_BLANK_LINE = re.compile(r"\n\s*\n")
_LINE_END = re.compile(r"<[^<>]*+>\n?|\n")
_LINK = r"<a\s[^<>]*+>(?>[^<]++|<(?!/?a\b))*+</a>"
_LAST_LINK = re.compile(rf"{_LINK}(?=(?>\s|</\w+>)*+\Z)")
_MORE = re.compile(
    r"(?:\[ ?(?:…|\.\.\.) ?\]|\( ?(?:…|\.\.\.) ?\)|…|\.\.\.)"
    r"(?: ?(?:Continue reading|Read more).*)?$"
)


def without_shortcodes(markup: str) -> str:
    """Returns the markup without shortcodes' tags, but with the text that they enclose.

    Only WordPress knows which names are shortcodes, so they are told by their form: [sic] stays.
    """
    if "[" not in markup:
        return markup
    markup = _PLAYER.sub("", markup)
    markup = _CAPTIONED.sub(r"<figure>\1<figcaption>\2</figcaption></figure>", markup)
    closed = {found["name"] for found in _SHORTCODE.finditer(markup) if found["end"]}

    def replacement(found: re.Match[str]) -> str:
        if not (name := found["name"]):
            return found[0]
        options = found["options"] or ""
        is_shortcode = (
            name in closed
            or ("_" in name and not markup[found.start() - 1 : found.start()].isalnum())
            or (name in _KNOWN and (not options or "://" in options))
            or options.strip() == "/"
            or (name.islower() and _OPTION.search(name + options))
        )
        if not is_shortcode:
            return found[0]
        return found[0][1:-1] if found["escape"] else ""

    return _SHORTCODE.sub(replacement, markup)


def html_of(raw: str) -> str:
    """Returns the HTML for a post's stored text, whether of blocks or from the classic editor."""
    markup = _COMMENT.sub("", raw.replace("\r\n", "\n"))
    markup = _EMBED.sub("\n", f"\n{without_shortcodes(markup)}\n")
    return (markup if "<!-- wp:" in raw else _in_paragraphs(markup)).strip()


def without_more_link(excerpt: str, url: str) -> str:
    """Returns an excerpt's HTML without the link to the post that a theme has put at its end."""
    link = _LAST_LINK.search(excerpt)
    if link and ("more" in link[0].partition(">")[0] or (url and url in link[0])):
        return excerpt[: link.start()] + excerpt[link.end() :]
    return excerpt


def without_more_mark(excerpt: str) -> str:
    """Returns an excerpt's plain text without the […] or the like at its end."""
    return _MORE.sub("", excerpt).rstrip()


def _in_paragraphs(markup: str) -> str:
    """Returns classic text as HTML: a blank line ends a paragraph, and a line break is kept."""
    pieces, written, tag = _BLOCK.split(markup), [], ""
    for text, next_tag in zip(pieces[::3], [*pieces[1::3], ""], strict=True):
        paragraphs = [_with_breaks(each.strip()) for each in _BLANK_LINE.split(text.strip())]
        if len(paragraphs) == 1 and _HOLDS_ONE_PARAGRAPH.match(tag):
            written += paragraphs
        else:
            written += (f"<p>{paragraph}</p>\n" for paragraph in paragraphs if paragraph)
        written.append(tag := next_tag)
    return "".join(written)


def _with_breaks(paragraph: str) -> str:
    def ended(found: re.Match[str]) -> str:
        is_break = found[0].endswith("\n") and not found[0].startswith("<br")
        return f"{found[0][:-1]}<br>\n" if is_break else found[0]

    return _LINE_END.sub(ended, paragraph) if "\n" in paragraph else paragraph
