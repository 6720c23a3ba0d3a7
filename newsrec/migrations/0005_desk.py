import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("auth", "0012_alter_user_first_name_max_length"),
        ("newsrec", "0004_app"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Member",
            fields=[
                (
                    "user",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "role",
                    models.CharField(
                        choices=[("viewer", "Viewer"), ("editor", "Editor"), ("admin", "Admin")],
                        max_length=10,
                    ),
                ),
                ("sees_readers", models.BooleanField(default=False)),
            ],
        ),
        migrations.CreateModel(
            name="RollupMark",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("events", models.BigIntegerField(default=0)),
                ("exposures", models.BigIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name="SiteHour",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("hour", models.BigIntegerField(unique=True)),
                ("pages", models.BigIntegerField(default=0)),
                ("served", models.BigIntegerField(default=0)),
                ("clicks", models.BigIntegerField(default=0)),
                ("reads", models.BigIntegerField(default=0)),
                ("dwells", models.BigIntegerField(default=0)),
                ("dwell_seconds", models.FloatField(default=0)),
                ("readers", models.BinaryField(default=b"")),
                ("articles", models.BinaryField(default=b"")),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="ArticleGroup",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("article", models.IntegerField()),
                ("group", models.TextField()),
                ("reads", models.BigIntegerField(default=0)),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("article", "group"), name="one_article_group")
                ],
            },
        ),
        migrations.CreateModel(
            name="ArticleHour",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("article", models.IntegerField()),
                ("hour", models.BigIntegerField()),
                ("served", models.BigIntegerField(default=0)),
                ("seen", models.BigIntegerField(default=0)),
                ("reads", models.BigIntegerField(default=0)),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("article", "hour"), name="one_article_hour")
                ],
            },
        ),
        migrations.CreateModel(
            name="ArticleSurface",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("article", models.IntegerField()),
                ("page", models.TextField()),
                ("surface", models.TextField()),
                ("served", models.BigIntegerField(default=0)),
                ("last_served_at", models.BigIntegerField(default=0)),
                ("readers", models.BinaryField(default=b"")),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("article", "page", "surface"), name="one_article_surface"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="AuditEntry",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("at", models.DateTimeField(auto_now_add=True, verbose_name="when")),
                (
                    "who",
                    models.TextField(
                        help_text="The name of a person or a key, which outlives them here."
                    ),
                ),
                (
                    "via",
                    models.CharField(
                        choices=[("desk", "Desk"), ("api", "API"), ("command", "Command")],
                        max_length=10,
                    ),
                ),
                ("verb", models.CharField(max_length=50, verbose_name="did")),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("article", "Article"),
                            ("rule", "Rule"),
                            ("feed", "Feed"),
                            ("job", "Job"),
                            ("model", "Model"),
                            ("key", "Key"),
                            ("setting", "Setting"),
                            ("person", "Person"),
                            ("reader", "Reader"),
                        ],
                        max_length=10,
                    ),
                ),
                ("subject", models.TextField(blank=True)),
                ("before", models.JSONField(default=dict)),
                ("after", models.JSONField(default=dict)),
            ],
            options={
                "verbose_name": "change",
                "verbose_name_plural": "audit trail",
                "indexes": [
                    models.Index(fields=["kind", "subject", "-id"], name="audit_by_subject")
                ],
            },
        ),
        migrations.CreateModel(
            name="SourceHour",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("hour", models.BigIntegerField()),
                ("source", models.TextField()),
                ("served", models.BigIntegerField(default=0)),
                ("clicks", models.BigIntegerField(default=0)),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("hour", "source"), name="one_source_hour")
                ],
            },
        ),
        migrations.CreateModel(
            name="Upload",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.TextField()),
                ("content", models.BinaryField()),
                ("timezone", models.TextField()),
                ("encoding", models.TextField()),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
        ),
    ]
