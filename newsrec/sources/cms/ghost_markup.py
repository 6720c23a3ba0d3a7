"""Turns the documents of Ghost's editors into HTML, for posts that come without it."""

import json
import re
from functools import cache
from html import escape
from typing import TYPE_CHECKING

from newsrec.sources.cms.posts import Post, list_at, text_at, value_at

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

PAYWALL = "<!--members-only-->"

_FOR_MEMBERS = re.compile(
    r"<!--kg-gated-block:begin [^>]*?nonMember:false.*?(?:<!--kg-gated-block:end-->|\Z)", re.DOTALL
)
_TAG_NAME = re.compile("[a-z][a-z0-9]*")
_LEXICAL_TAGS = {
    **dict.fromkeys(("quote", "extended-quote", "aside"), "blockquote"),
    **{"paragraph": "p", "listitem": "li", "link": "a", "autolink": "a"},
}
_LEXICAL_FORMATS = {1: "strong", 2: "em", 4: "s", 8: "u", 16: "code", 32: "sub", 64: "sup"}
_MARKUP_SECTION, _LIST_SECTION, _CARD_SECTION = 1, 3, 10  # Mobiledoc's numbers


def html_in(post: Post) -> str:
    """Returns a post's HTML, less the cards that visitors to its page don't see."""
    return _FOR_MEMBERS.sub("", text_at(post, "html"))


def html_made_for(post: Post) -> str:
    """Returns HTML made of whichever other form of its text a post has, or "" if it has none."""
    for form, render in (("lexical", _lexical), ("mobiledoc", _mobiledoc)):
        document = post.get(form)
        try:
            if made := render(json.loads(document) if isinstance(document, str) else document):
                return made
        except (ValueError, RecursionError):
            continue
    if markdown := text_at(post, "markdown"):
        return _card("markdown", {"markdown": markdown})
    paragraphs = text_at(post, "plaintext").split("\n\n")
    return "".join(f"<p>{escape(each)}</p>" for each in paragraphs if each.strip())


def _lexical(document: object) -> str:
    return "".join(map(_node, list_at(document, "root", "children")))


def _node(node: object) -> str:
    kind = text_at(node, "type")
    if kind in ("text", "extended-text"):
        text, formats = escape(text_at(node, "text")), value_at(node, "format")
        for bit, tag in _LEXICAL_FORMATS.items():
            if isinstance(formats, int) and formats & bit:
                text = _element(tag, text)
        return text
    if value_at(node, "children") is None:
        return "<br>" if kind == "linebreak" else _card(kind, node)
    inner = "".join(map(_node, list_at(node, "children")))
    return _element(_LEXICAL_TAGS.get(kind) or text_at(node, "tag"), inner, text_at(node, "url"))


def _mobiledoc(document: object) -> str:
    written = []
    for section in list_at(document, "sections"):
        kind, tag, content = value_at(section, 0), text_at(section, 1), list_at(section, 2)
        if kind == _MARKUP_SECTION:
            written.append(_element(tag, _markers(content, document)))
        elif kind == _LIST_SECTION:
            items = (_element("li", _markers(list_at(item), document)) for item in content)
            written.append(_element(tag, "".join(items)))
        elif kind == _CARD_SECTION:
            card = value_at(document, "cards", int(tag))
            written.append(_card(text_at(card, 0).removeprefix("card-"), value_at(card, 1)))
    return "".join(written)


def _markers(markers: list[object], document: object) -> str:
    """Returns the HTML of markers. Each opens markups, has a text or an atom, and closes some."""
    opened: list[object] = []
    texts = [""]
    for marker in markers:
        for number in list_at(marker, 1):
            opened.append(value_at(document, "markups", int(str(number))))
            texts.append("")
        texts[-1] += "<br>" if value_at(marker, 0) else escape(text_at(marker, 3))
        for _ in range(min(int(text_at(marker, 2)), len(opened))):
            markup, inner = opened.pop(), texts.pop()
            link = text_at(markup, 1, 1) if text_at(markup, 1, 0) == "href" else ""
            texts[-1] += _element(text_at(markup, 0), inner, link)
    return "".join(texts)


def _card(name: str, card: object) -> str:
    """Returns the HTML of a card that holds prose or a picture, and "" for any other."""
    if value_at(card, "visibility", "web", "nonMember") is False:
        return ""
    match name:
        case "paywall":
            return PAYWALL
        case "html":
            return text_at(card, "html")
        case "markdown":
            return str(_markdown().render(text_at(card, "markdown")))
        case "code" | "codeblock":
            return _element("pre", _element("code", escape(text_at(card, "code"))))
        case "callout":
            return _element("div", text_at(card, "calloutText"))
        case "toggle":
            return _element("h4", text_at(card, "heading")) + text_at(card, "content")
        case "image":
            source, alt = (escape(text_at(card, name)) for name in ("src", "alt"))
            caption = _element("figcaption", text_at(card, "caption"))
            return _element("figure", f'<img src="{source}" alt="{alt}">{caption}')
    return ""


def _element(tag: str, inner: str, link: str = "") -> str:
    if not inner or not _TAG_NAME.fullmatch(tag):
        return inner
    return f'<{tag} href="{escape(link)}">{inner}</{tag}>' if link else f"<{tag}>{inner}</{tag}>"


@cache
def _markdown() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt(options_update={"breaks": True}).enable(["table", "strikethrough"])
