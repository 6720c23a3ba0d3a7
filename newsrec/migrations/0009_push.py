import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("newsrec", "0008_social")]

    operations = [
        migrations.CreateModel(
            name="Webhook",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.TextField(unique=True)),
                ("url", models.TextField()),
                ("host", models.TextField()),
                ("secret", models.TextField()),
                ("failure", models.TextField(blank=True)),
            ],
        ),
        migrations.CreateModel(
            name="PushSubscription",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("endpoint", models.TextField(unique=True)),
                ("host", models.TextField()),
                ("p256dh", models.TextField()),
                ("auth", models.TextField()),
                ("language", models.TextField()),
                ("since", models.BigIntegerField()),
                (
                    "reader",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="newsrec.socialaccount",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Notification",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.TextField(
                        choices=[
                            ("liked", "Friends liked or shared an article"),
                            ("followed", "Friends followed an account"),
                            ("published", "A followed account published"),
                            ("live", "A followed account went live"),
                            ("story", "A followed story moved"),
                            ("breaking", "Breaking news"),
                        ]
                    ),
                ),
                ("subject", models.TextField()),
                ("article", models.IntegerField(null=True)),
                ("account", models.IntegerField(null=True)),
                ("context", models.JSONField()),
                ("worth", models.FloatField()),
                ("time", models.BigIntegerField()),
                ("seen_at", models.BigIntegerField(null=True)),
                ("opened_at", models.BigIntegerField(null=True)),
                (
                    "reader",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="newsrec.socialaccount",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Held",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.TextField(
                        choices=[
                            ("liked", "Friends liked or shared an article"),
                            ("followed", "Friends followed an account"),
                            ("published", "A followed account published"),
                            ("live", "A followed account went live"),
                            ("story", "A followed story moved"),
                            ("breaking", "Breaking news"),
                        ]
                    ),
                ),
                ("subject", models.TextField()),
                ("article", models.IntegerField(null=True)),
                ("account", models.IntegerField(null=True)),
                ("context", models.JSONField()),
                ("worth", models.FloatField()),
                ("time", models.BigIntegerField()),
                (
                    "reader",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="newsrec.socialaccount",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Cue",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.TextField(
                        choices=[
                            ("liked", "Friends liked or shared an article"),
                            ("followed", "Friends followed an account"),
                            ("published", "A followed account published"),
                            ("live", "A followed account went live"),
                            ("story", "A followed story moved"),
                            ("breaking", "Breaking news"),
                        ]
                    ),
                ),
                ("article", models.IntegerField(null=True)),
                ("time", models.BigIntegerField()),
                ("key", models.TextField(null=True, unique=True)),
                ("waiting", models.BooleanField(default=True)),
                (
                    "account",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="newsrec.socialaccount",
                    ),
                ),
                (
                    "actor",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="newsrec.socialaccount",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Delivery",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("host", models.TextField()),
                ("wide", models.BooleanField()),
                ("due_at", models.BigIntegerField()),
                ("attempts", models.SmallIntegerField(db_default=0)),
                (
                    "notification",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="newsrec.notification",
                    ),
                ),
                (
                    "subscription",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="newsrec.pushsubscription",
                    ),
                ),
                (
                    "webhook",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="newsrec.webhook",
                    ),
                ),
            ],
        ),
        migrations.AddIndex(
            model_name="notification",
            index=models.Index(fields=["reader", "time"], name="notification_by_reader"),
        ),
        migrations.AddConstraint(
            model_name="notification",
            constraint=models.UniqueConstraint(
                fields=("reader", "subject"), name="notification_once"
            ),
        ),
        migrations.AddIndex(
            model_name="held",
            index=models.Index(fields=["time"], name="held_by_time"),
        ),
        migrations.AddConstraint(
            model_name="held",
            constraint=models.UniqueConstraint(fields=("reader", "subject"), name="held_once"),
        ),
        migrations.AddIndex(
            model_name="cue",
            index=models.Index(
                condition=models.Q(("waiting", True)), fields=["id"], name="cue_waiting"
            ),
        ),
        migrations.AddIndex(
            model_name="cue",
            index=models.Index(fields=["kind", "time"], name="cue_by_kind"),
        ),
        migrations.AddIndex(
            model_name="delivery",
            index=models.Index(fields=["host", "wide", "due_at"], name="delivery_in_turn"),
        ),
    ]
