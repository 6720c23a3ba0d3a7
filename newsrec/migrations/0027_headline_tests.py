import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("newsrec", "0026_feed_addresses"),
    ]

    operations = [
        migrations.CreateModel(
            name="HeadlineTest",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("article", models.IntegerField(db_index=True)),
                ("variants", models.JSONField()),
                ("baseline", models.SmallIntegerField()),
                ("basis", models.BigIntegerField()),
                ("shares", models.JSONField()),
                ("figures", models.JSONField(default=list)),
                ("started_at", models.BigIntegerField()),
                ("ended_at", models.BigIntegerField(db_index=True, null=True)),
                (
                    "ending",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("settled", "Settled"),
                            ("timed_out", "Out of time"),
                            ("picked", "Picked by an editor"),
                            ("stopped", "Stopped"),
                            ("replaced", "Replaced"),
                            ("edited", "Article changed"),
                            ("withdrawn", "Article withdrawn"),
                            ("joined", "Joined to a twin"),
                        ],
                        max_length=10,
                    ),
                ),
                ("winner", models.SmallIntegerField(null=True)),
                ("is_removed", models.BooleanField(default=False)),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("ended_at", None)),
                        fields=("article",),
                        name="one_running_test",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="HeadlineCount",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("events", models.BigIntegerField()),
                ("exposures", models.BigIntegerField()),
                ("tallies", models.JSONField(default=list)),
                ("first_shown_at", models.BigIntegerField(null=True)),
                ("leader", models.SmallIntegerField(null=True)),
                ("settled_at", models.BigIntegerField(null=True)),
                (
                    "test",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="newsrec.headlinetest",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="HeadlineReader",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("reader_id", models.TextField()),
                ("variant", models.SmallIntegerField()),
                ("place", models.TextField()),
                ("band", models.SmallIntegerField()),
                ("period", models.SmallIntegerField()),
                ("seen", models.FloatField(default=0)),
                ("read", models.FloatField(default=0)),
                ("dwell_seconds", models.FloatField(default=0)),
                (
                    "count",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="newsrec.headlinecount",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("reader_id", "count"), name="headline_reader_once"
                    )
                ],
            },
        ),
    ]
