import numpy as np
from django.apps.registry import Apps
from django.db import migrations

NEW = ("walls", "registrations", "subscriptions")
PLACES = [16] * len(NEW)  # among the columns: after the outcomes, before the earlier figures
AT_ONCE = 2000


def add_columns(apps: Apps, schema_editor: object) -> None:
    """Gives every count zeros for the new metrics, whose events couldn't be sent before."""
    for count in apps.get_model("newsrec", "ExperimentCount").objects.all():
        count.moments = {
            arm: np.insert(np.insert(moments, PLACES, 0, axis=0), PLACES, 0, axis=1).tolist()
            for arm, moments in count.moments.items()
        }
        count.save(update_fields=["moments"])
    units, last = apps.get_model("newsrec", "ExperimentUnit").objects, 0
    while part := list(units.filter(pk__gt=last).order_by("pk").only("row")[:AT_ONCE]):
        for unit in part:
            unit.row = np.insert(np.frombuffer(unit.row, "<i4"), PLACES, 0).tobytes()
        units.bulk_update(part, ["row"], batch_size=200)
        last = part[-1].pk
    for experiment in apps.get_model("newsrec", "Experiment").objects.all():
        for paused in experiment.paused_arms.values():
            if experiment.design.get("unit", "reader") == "reader":
                paused["metrics"] |= {name: [0.0] for name in NEW}
        experiment.save(update_fields=["paused_arms"])


class Migration(migrations.Migration):
    dependencies = [("newsrec", "0024_rules_for_subscribers")]

    operations = [migrations.RunPython(add_columns, migrations.RunPython.noop)]
