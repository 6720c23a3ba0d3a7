"""Takes a model out of service."""

from newsrec.base.errors import UserError
from newsrec.storage import rankers


def roll_back() -> int | None:
    """Rolls the serving model back. Returns the next version, or None for the weighted score."""
    serving = rankers.serving_version()
    if serving is None:
        raise UserError("No model is serving, so there is none to roll back.")
    rankers.set_status(serving, rankers.ROLLED_BACK)
    return rankers.serving_version()
