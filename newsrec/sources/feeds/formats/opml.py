"""Reads OPML, the list of feeds that feed readers export."""

from newsrec.fetcher.errors import FeedError
from newsrec.sources.feeds.formats.decoding import decode
from newsrec.sources.feeds.formats.markup import root_element, tree
from newsrec.text import plain_text


def read(data: bytes) -> dict[str, str]:
    """Returns the title of each feed in any of the file's folders, keyed by URL."""
    name, xml = root_element(decode(data)) or ("", "")
    if name != "opml":
        raise FeedError("is not OPML; to read a feed's file once, use `newsrec import feed`")
    titles: dict[str, str] = {}
    for outline in tree(xml).iterfind(".//{*}outline"):
        said = {key.lower(): value.strip() for key, value in outline.items()}
        if url := said.get("xmlurl"):
            title = plain_text.from_either(said.get("title") or said.get("text", ""))
            titles.setdefault(url, title)
    if not titles:
        raise FeedError("lists no feeds: no <outline> has an xmlUrl")
    return titles
