"""Tells other commands where the running site is reached, which `up` may have had as options."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from newsrec.base import drafts
from newsrec.base.config import Config, config, override
from newsrec.base.home import Home
from newsrec.base.locks import is_free


@contextmanager
def announced(config: Config) -> Iterator[None]:
    """Keeps these settings' address in the home for the block. `up` holds its lock meanwhile."""
    file = Home(config.home).running_address
    settings = {
        "host": config.host,
        "port": str(config.port),
        "public_url": config.public_url,
        "path_prefix": config.path_prefix,
        "trusted_proxies": ",".join(config.trusted_proxies),
    }
    with drafts.replacing(file) as draft:
        draft.write_text(json.dumps({name: value for name, value in settings.items() if value}))
    try:
        yield
    finally:
        file.unlink(missing_ok=True)


def adopt() -> None:
    """Gives this process the running site's address, if any. Call it before Django's set-up."""
    home = Home(config().home)
    with suppress(OSError):
        settings = json.loads(home.running_address.read_text())
        if not is_free(home.lock("up")):  # or else a killed `up` left the file
            override(settings)
