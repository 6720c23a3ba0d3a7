"""Authors and publishers as accounts that can be followed: `author:ann lee`, `publisher:echo`."""

import re
from typing import Literal, NamedTuple

_BETWEEN_AUTHORS = re.compile(r"[,;、，；]| and | & ")


class Byline(NamedTuple):
    facet: Literal["author", "publisher"]
    name: str

    @classmethod
    def of(cls, account_id: str) -> "Byline | None":
        """None for a reader's id."""
        match account_id.partition(":"):
            case "author", ":", name if name.strip():
                return cls("author", name.strip())
            case "publisher", ":", name if name.strip():
                return cls("publisher", name.strip())
        return None

    @property
    def id(self) -> str:
        return f"{self.facet}:{self.name.casefold()}"


def canonical(account_id: str) -> str:
    """A byline matches in any letter case, and a reader's id exactly."""
    return byline.id if (byline := Byline.of(account_id)) else account_id


def authors_in(text: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, _BETWEEN_AUTHORS.split(text))))
