"""A list's heading, and the label of an editor's pick, in the language of the publisher's page."""

import tomllib
from importlib.resources import files
from typing import Literal

from newsrec.web.widget.picks import ListName

_HEADINGS: dict[str, dict[str, str]] = tomllib.loads(
    (files(__package__) / "headings.toml").read_text("utf-8")
)


def heading(of: ListName | Literal["pick"], locale: str) -> str:
    tags = (locale.lower(), locale.lower().partition("-")[0], "en")
    return next(_HEADINGS[tag][of] for tag in tags if tag in _HEADINGS)
