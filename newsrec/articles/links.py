"""Tells when two URLs name the same page."""

import re
from contextlib import suppress
from functools import lru_cache
from urllib.parse import quote, unquote, unquote_to_bytes, urljoin, urlsplit

import idna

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
# Other renderings of a page: for phones, as AMP, or by the name of its file.
_EDITION_HOST = re.compile(r"^(www|m|amp)\.(?=.+\.)|^www\.")
_EDITION_PATH = re.compile(
    r"^/amp(?=/.)|(?<=.)[/.]amp(?=(\.html)?$)|/index\.(html?|php)(/amp)?$", re.IGNORECASE
)
_EDITION_QUERY = re.compile(r"amp(=(1|true)?)?|(output(type)?|format)=amp|m=1", re.IGNORECASE)
_AMP_CACHE = re.compile(r"https://[\w-]+\.cdn\.ampproject\.org/[cv]/(?:s/)?([^?#]+).*")
# Most URLs need no respelling, and an import has many.
_PLAIN = re.compile(r"https?://([a-z\d.-]+)(/[\w./~-]*)", re.ASCII)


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


@lru_cache(maxsize=4096)  # an import asks several times of each row in a batch
def canonical(url: str) -> str:
    """Returns one spelling for all of a page's URLs or paths, to compare and not to fetch.

    Raises ValueError if the host or the port is malformed.
    """
    url = _AMP_CACHE.sub(r"https://\1", url.strip())
    if plain := _PLAIN.fullmatch(url):
        return _bare_host(plain[1]) + _bare_path(plain[2])
    parts = urlsplit(without_tracking(url))
    asked = (pair for pair in parts.query.split("&") if pair and not _EDITION_QUERY.fullmatch(pair))
    pairs = (pair.partition("=") for pair in asked)
    query = "&".join(sorted(f"{_respelled(name)}={_respelled(value)}" for name, _, value in pairs))
    # In a single-page site, such a fragment is the page.
    route = parts.fragment if parts.fragment.startswith(("!", "/")) else ""
    path = _bare_path(quote(unquote_to_bytes(parts.path)))
    return site_of(url) + path + (query and f"?{query}") + (route and f"#{route}")


def comparable(url: str | None) -> str | None:
    """Returns the canonical form of an article's `url`, or None if it has none or a broken one."""
    try:
        return canonical(url) if url else None
    except ValueError:
        return None


def site_of(url: str) -> str:
    """Returns a URL's host in one spelling, with its port if that is an unusual one."""
    parts = urlsplit(url.strip())
    host = unquote(parts.hostname or "")
    if not host.isascii():
        with suppress(idna.IDNAError):
            host = idna.encode(host, uts46=True).decode()
    return _bare_host(host) + ("" if parts.port in _DEFAULT_PORTS else f":{parts.port}")


def is_within(site: str, other: str) -> bool:
    """Says whether a site is the other or a subdomain of it. Both are as `site_of` gives them."""
    return f".{site}".endswith(f".{other}")


def are_related(site: str, other: str) -> bool:
    return is_within(site, other) or is_within(other, site)


def _bare_host(host: str) -> str:
    return _EDITION_HOST.sub("", host.removesuffix("."))


def _bare_path(path: str) -> str:
    return _EDITION_PATH.sub("", path.rstrip("/")) or "/"


def _untracked(query: str) -> str:
    return "&".join(pair for pair in query.split("&") if not _is_tracking(pair))


def _is_tracking(pair: str) -> bool:
    name, equals, _ = pair.partition("=")
    return bool(equals and (_TRACKING.fullmatch(unquote(name)) or _FROM_A_FEED.fullmatch(pair)))


def _respelled(text: str) -> str:
    return quote(unquote_to_bytes(text.replace("+", " ")), safe="")
