import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("newsrec", "0007_away_from_the_page")]

    operations = [
        migrations.CreateModel(
            name="Bookmark",
            fields=[
                ("name", models.TextField(primary_key=True, serialize=False)),
                ("place", models.BigIntegerField()),
            ],
        ),
        migrations.CreateModel(
            name="SocialAccount",
            fields=[
                ("number", models.AutoField(primary_key=True, serialize=False)),
                ("id", models.TextField(unique=True)),
                ("name", models.TextField(blank=True, db_default="", default="")),
                ("followers", models.IntegerField(db_default=0, db_index=True, default=0)),
                ("shares_activity", models.BooleanField(db_default=True, default=True)),
                ("push_off_at", models.BigIntegerField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Endorsement",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("reader_id", models.TextField()),
                ("article", models.IntegerField()),
                ("time", models.BigIntegerField()),
            ],
            options={
                "indexes": [
                    models.Index(fields=["article", "time"], name="endorsement_by_article")
                ],
                "constraints": [
                    models.UniqueConstraint(
                        fields=("reader_id", "article"), name="endorsement_once"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Mute",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("since", models.BigIntegerField()),
                (
                    "other",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="newsrec.socialaccount",
                    ),
                ),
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
            name="Follow",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("since", models.BigIntegerField()),
                ("common_likes", models.SmallIntegerField(db_default=0)),
                (
                    "other",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="newsrec.socialaccount",
                    ),
                ),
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
            name="Contact",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("since", models.BigIntegerField()),
                (
                    "other",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="newsrec.socialaccount",
                    ),
                ),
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
            name="Block",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("since", models.BigIntegerField()),
                (
                    "other",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="newsrec.socialaccount",
                    ),
                ),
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
            name="Suggestion",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("time", models.BigIntegerField()),
                ("position", models.SmallIntegerField()),
                ("source", models.TextField()),
                ("features", models.JSONField()),
                ("followed_at", models.BigIntegerField(null=True)),
                ("dismissed_at", models.BigIntegerField(null=True)),
                (
                    "other",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="newsrec.socialaccount",
                    ),
                ),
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
            name="Unfollow",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("since", models.BigIntegerField()),
                ("until", models.BigIntegerField()),
                (
                    "other",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="newsrec.socialaccount",
                    ),
                ),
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
        migrations.AddIndex(
            model_name="mute",
            index=models.Index(fields=["other", "reader"], name="mute_by_other"),
        ),
        migrations.AddConstraint(
            model_name="mute",
            constraint=models.UniqueConstraint(fields=("reader", "other"), name="mute_once"),
        ),
        migrations.AddIndex(
            model_name="follow",
            index=models.Index(fields=["other", "reader"], name="follow_by_other"),
        ),
        migrations.AddIndex(
            model_name="follow",
            index=models.Index(fields=["reader", "id"], name="follow_by_age"),
        ),
        migrations.AddConstraint(
            model_name="follow",
            constraint=models.UniqueConstraint(fields=("reader", "other"), name="follow_once"),
        ),
        migrations.AddIndex(
            model_name="contact",
            index=models.Index(fields=["other", "reader"], name="contact_by_other"),
        ),
        migrations.AddConstraint(
            model_name="contact",
            constraint=models.UniqueConstraint(fields=("reader", "other"), name="contact_once"),
        ),
        migrations.AddIndex(
            model_name="block",
            index=models.Index(fields=["other", "reader"], name="block_by_other"),
        ),
        migrations.AddConstraint(
            model_name="block",
            constraint=models.UniqueConstraint(fields=("reader", "other"), name="block_once"),
        ),
    ]
