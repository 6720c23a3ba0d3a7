"""Values before and after a change, side by side."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from newsrec.web.desk.templatetags.desk import NOTHING, exactly, plain


class Difference(NamedTuple):
    name: str
    before: str
    after: str


def differences(
    before: Mapping[str, Any], after: Mapping[str, Any], longest: int | None = 160
) -> list[Difference]:
    """Lists the fields that differ. A long text is cut to the place where it starts to differ."""
    found = []
    for name in {**before, **after}:
        texts = [_as_text(name, side.get(name)) for side in (before, after)]
        if before.get(name) != after.get(name) and texts != [NOTHING, NOTHING]:
            if longest and max(map(len, texts)) > longest:
                start = max(0, _shared_length(*texts) - longest // 4)
                texts = [_excerpt(text, start, start + longest) for text in texts]
            found.append(Difference(name.replace("_", " "), *texts))
    return found


def _as_text(name: str, value: object) -> str:
    """Returns a value as text. A time is stored in UTC, and shown in the site's zone."""
    if name.endswith("_at") and isinstance(value, str):
        return exactly(value)
    return plain(value)


def _shared_length(one: str, other: str) -> int:
    unlike = (
        place for place, pair in enumerate(zip(one, other, strict=False)) if pair[0] != pair[1]
    )
    return next(unlike, min(len(one), len(other)))


def _excerpt(text: str, start: int, end: int) -> str:
    return ("…" if start else "") + text[start:end] + ("…" if len(text) > end else "")
