from django.apps.registry import Apps
from django.db import migrations, models


def count_dwell_again(apps: Apps, schema_editor: object) -> None:
    """Has open experiments measured again, since their time spent held each read's repeats."""
    for count in apps.get_model("newsrec", "ExperimentCount").objects.filter(closed=False):
        count.marks["events"] = 0
        count.save(update_fields=["marks"])


class Migration(migrations.Migration):
    dependencies = [("newsrec", "0011_feed_field_digests")]

    operations = [
        migrations.AddField("rollupmark", "dwells", models.BigIntegerField(default=0)),
        migrations.RunPython(count_dwell_again, migrations.RunPython.noop),
    ]
