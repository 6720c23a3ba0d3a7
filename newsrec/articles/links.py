"""Tells when two URLs name the same page."""

import re
from urllib.parse import quote, unquote, unquote_to_bytes, urljoin, urlsplit

_TRACKING = re.compile(
    r"(utm|mtm|pk|itm|hsa|wt|wt_mc)[_.].*|_ga|_gl|_hsenc|_hsmi|mc_cid|mc_eid|mkt_tok"
    r"|at_(medium|campaign|campaign_type|format|link_\w+|ptr_\w+|bbc_team|custom\d)"
    r"|ns_(campaign|mchannel|source|linkname|fee)"
    r"|(fb|g|d|ms|tw|tt|y)clid|[gw]braid|gad_source|srsltid|igshid|xtor|wt_mc|ref_src"
    r"|cmp|cmpid|ocid|ncid|icid|ito|smid|smtyp|ftag|spm|guccounter",
    re.IGNORECASE,
)
# With other values these names may choose the page.
_FROM_A_FEED = re.compile(
    r"(ref|src|source|from|via|partner|emc|mod)=(rss|atom|feed)([-_.\d].*)?", re.IGNORECASE
)
_DEFAULT_PORTS = (None, 80, 443)


def absolute(link: str, base: str = "") -> str:
    """Returns the http(s) URL that a link leads to, or "" if it leads to none."""
    link = link.strip()
    try:
        url = urlsplit(urljoin(base or "https:", link))
        is_web = url.scheme in ("http", "https") and url.hostname and url.port != 0
    except ValueError:
        return ""
    return url.geturl().replace(" ", "%20") if link and is_web else ""


def without_tracking(url: str) -> str:
    """Returns the URL without tracking parameters. The rest stays as it was spelled."""
    parts = urlsplit(url)
    query, fragment = _untracked(parts.query), _untracked(parts.fragment)
    return parts._replace(query=query, fragment=fragment).geturl()


def canonical(url: str) -> str:
    """Returns one spelling for all of a page's URLs or paths, to compare and not to fetch.

    Raises ValueError if the host or the port is malformed.
    """
    parts = urlsplit(without_tracking(url.strip()))
    path = quote(unquote_to_bytes(parts.path)).rstrip("/") or "/"
    pairs = (pair.partition("=") for pair in parts.query.split("&") if pair)
    query = "&".join(sorted(f"{_respelled(name)}={_respelled(value)}" for name, _, value in pairs))
    # In a single-page site, such a fragment is the page.
    route = parts.fragment if parts.fragment.startswith(("!", "/")) else ""
    return site_of(url) + path + (query and f"?{query}") + (route and f"#{route}")


def site_of(url: str) -> str:
    parts = urlsplit(url.strip())
    host = (parts.hostname or "").removeprefix("www.").removesuffix(".")
    return host if parts.port in _DEFAULT_PORTS else f"{host}:{parts.port}"


def _untracked(query: str) -> str:
    return "&".join(pair for pair in query.split("&") if not _is_tracking(pair))


def _is_tracking(pair: str) -> bool:
    name, equals, _ = pair.partition("=")
    return bool(equals and (_TRACKING.fullmatch(unquote(name)) or _FROM_A_FEED.fullmatch(pair)))


def _respelled(text: str) -> str:
    return quote(unquote_to_bytes(text.replace("+", " ")), safe="")
