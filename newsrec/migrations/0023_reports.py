from django.apps.registry import Apps
from django.db import migrations, models
from django.db.models import F


def note_what_is_unreported(apps: Apps, schema_editor: object) -> None:
    """Has the `rollups` job fill the reports from all of the log that it has passed."""
    apps.get_model("newsrec", "RollupMark").objects.update(
        **{f"unreported_{name}": F(name) for name in ("events", "exposures", "dwells")}
    )


class Migration(migrations.Migration):
    dependencies = [
        ("newsrec", "0022_subscribers"),
    ]

    operations = [
        migrations.CreateModel(
            name="Conversion",
            fields=[
                ("sequence", models.BigIntegerField(primary_key=True, serialize=False)),
                ("type", models.SmallIntegerField()),
                ("hour", models.BigIntegerField(db_index=True)),
                ("article", models.IntegerField()),
                ("surface", models.TextField()),
                ("module", models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name="ReportDay",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("start", models.BigIntegerField()),
                ("end", models.BigIntegerField()),
                ("whole", models.BinaryField()),
                ("by_hour", models.BinaryField()),
            ],
        ),
        migrations.DeleteModel(
            name="ListHour",
        ),
        *(
            migrations.AddField("rollupmark", name, models.BigIntegerField(default=0))
            for name in (
                "unreported_events",
                "unreported_exposures",
                "unreported_dwells",
                "visitors",
                "merges",
            )
        ),
        migrations.AddConstraint(
            model_name="reportday",
            constraint=models.UniqueConstraint(fields=("start", "end"), name="one_report_day"),
        ),
        migrations.RunPython(note_what_is_unreported, migrations.RunPython.noop),
    ]
