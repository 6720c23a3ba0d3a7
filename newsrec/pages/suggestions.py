"""Fetches the lists that the optional recall sources draw on."""

from collections.abc import Sequence
from dataclasses import replace

from newsrec.storage.reader_lists import BY_NAME
from newsrec_core.policy import Policy
from newsrec_core.reader import Reader


def attached(readers: Sequence[Reader], policy: Policy) -> Sequence[Reader]:
    """Returns the readers with their stored lists. Redis is asked only if such a source is on."""
    if not (names := policy.extra_sources):
        return readers
    lists = {name: BY_NAME[name].load([reader.id for reader in readers]) for name in names}
    return [
        replace(reader, suggested={name: lists[name][place]["article"] for name in names})
        for place, reader in enumerate(readers)
    ]
