"""Takes a model out of service."""

from newsrec.audit.entries import Actor, Kind
from newsrec.base.errors import UserError
from newsrec.storage import rankers


def roll_back(actor: Actor, expected: int | None = None) -> int | None:
    """Rolls the serving model back. Returns the next version, or None for the weighted score.

    With the `expected` version named, a second click doesn't take back another model.
    """
    actor.require_all_editions("Rolling the model back")
    actor.require_admin("Rolling a model back")
    if expected not in (None, version := rankers.serving_version()):
        raise UserError(f"Model {expected} isn't the one that serves, so nothing was changed.")
    if version is None:
        raise UserError("No model is serving, so there is none to roll back.")
    rankers.set_status(version, rankers.ROLLED_BACK)
    serving = rankers.serving_version()
    actor.did("rolled back", Kind.MODEL, version, {"serving": version}, {"serving": serving})
    return serving
