"""Takes secrets out of text that is about to be logged.

Our own messages name none. This is for what they quote: exceptions, and libraries' messages.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from urllib.parse import unquote

from newsrec.base.config import Config
from newsrec.base.home import Home

HIDDEN = "***"
_SHORTEST = 4  # hiding a shorter password wherever it occurs would show what it is

# Each keeps its first group. No repeat can fail after a long match, so time is linear.
_PATTERNS = [
    re.compile(pattern)
    for pattern in (
        r"(://)[^\s'\"]{1,500}(?=@)",
        r"\b(nr_|whsec_)[\w+/=-]{16,}",
        r"\b(Bearer |Basic |vapid t=)[\w.~+/=-]{16,}",
        r"\b((?:newsrec_\w{1,40}|csrftoken)=)[^\s;'\"]+",
        r"(?i)((?:password|secret|token|[?&]key|[?&]pass|[?&]ticket)=)[^\s&'\"]+",
        r"(/reset/\d{1,20}/)[\w-]+",
        r"(/highlights/)[0-9a-f]{32}",
        r"(/reader-feeds/)[^\s/?'\"]+",
    )
]
_WEB_ADDRESS = re.compile(r"(https?://[^\s/?'\"]+)[^\s'\"]*")


class Redactor:
    def __init__(self, config: Config) -> None:
        self._own_origins = (config.origin, config.local_origin)
        known = {each for each in _secrets_of(config) if len(each) >= _SHORTEST}
        either = "|".join(map(re.escape, sorted(known, key=len, reverse=True)))
        self._known = re.compile(rf"(?<!\w)(?:{either})(?!\w)") if known else None

    def __call__(self, text: str) -> str:
        if self._known:
            text = self._known.sub(HIDDEN, text)
        for pattern in _PATTERNS:
            text = pattern.sub(rf"\1{HIDDEN}", text)
        return _WEB_ADDRESS.sub(self._origin_alone, text)

    def _origin_alone(self, address: re.Match[str]) -> str:
        """Hides another site's path, which is a push endpoint's secret and often a feed's too."""
        if address[1] in self._own_origins or address[0].rstrip("/") == address[1]:
            return address[0]
        return f"{address[1]}/{HIDDEN}"


def _secrets_of(config: Config) -> Iterator[str]:
    yield config.secret_key
    with suppress(OSError):
        yield Home(config.home).secret_file.read_text().strip()
    stores = (config.redis_url, config.broker_url, config.mongo_url, config.database_url)
    for url in (*stores, config.mail_url):
        # Not by urlsplit, which a password with an unescaped / or # would mislead.
        for found in re.finditer(r"://[^:]*:(.*)@|[?&]password=([^&]*)", url):
            password = found[1] or found[2] or ""
            yield from (password, unquote(password))
