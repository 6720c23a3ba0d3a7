"""Authors and publishers as accounts that can be followed: `author:ann lee`, `publisher:echo`."""

import re
from typing import Literal, NamedTuple

_BETWEEN_AUTHORS = re.compile(r"[,;、，；]| and | & ")


class Byline(NamedTuple):
    facet: Literal["author", "publisher"]
    name: str

    @classmethod
    def of(cls, account_id: str) -> "Byline | None":
        """Returns the byline that an account id names, or None for a reader's id."""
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
    """Returns an account id in the form to compare: a byline's casefolded, a reader's as it is."""
    return byline.id if (byline := Byline.of(account_id)) else account_id


def authors_in(text: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, _BETWEEN_AUTHORS.split(text))))
