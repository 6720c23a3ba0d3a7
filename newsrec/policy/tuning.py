"""Changes, without a restart, the settings that only the engine reads."""

from collections.abc import Mapping

from django.db import transaction

from newsrec.audit.entries import Actor, Kind
from newsrec.models import Tuning


@transaction.atomic
def tune(actor: Actor, texts: Mapping[str, str]) -> bool:
    """Stores settings as texts, which must parse. An empty one goes back to the site's own.

    Returns whether any changed.
    """
    actor.require_all_editions("Changing a setting")
    before = dict(Tuning.objects.values_list("name", "text"))
    changed = {name: text for name, text in texts.items() if text != before.get(name, "")}
    for name, text in changed.items():
        actor.require_admin("Changing a setting")
        Tuning.objects.filter(name=name).delete()
        if text:
            Tuning.objects.create(name=name, text=text)
        values = {"value": before.get(name)}, {"value": text or None}
        actor.did("changed", Kind.SETTING, name, *values)
    return bool(changed)
