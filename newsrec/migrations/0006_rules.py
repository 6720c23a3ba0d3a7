import django.core.validators
import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("newsrec", "0005_desk"),
    ]

    operations = [
        migrations.CreateModel(
            name="StoredRule",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "name",
                    models.CharField(
                        max_length=256,
                        unique=True,
                        validators=[
                            django.core.validators.RegexValidator(
                                "[\\x00-\\x1f\\x7f]",
                                "Use no control character.",
                                inverse_match=True,
                            )
                        ],
                    ),
                ),
                (
                    "action",
                    models.CharField(
                        choices=[
                            ("pin", "pin"),
                            ("must_know", "must_know"),
                            ("boost", "boost"),
                            ("bury", "bury"),
                            ("exclude", "exclude"),
                        ],
                        max_length=10,
                    ),
                ),
                ("articles", models.JSONField(blank=True, default=list)),
                ("categories", models.JSONField(blank=True, default=list)),
                ("publishers", models.JSONField(blank=True, default=list)),
                ("tags", models.JSONField(blank=True, default=list)),
                ("groups", models.JSONField(blank=True, default=list)),
                ("regions", models.JSONField(blank=True, default=list)),
                ("lists", models.JSONField(blank=True, default=list)),
                ("surfaces", models.JSONField(blank=True, default=list)),
                ("starts_at", models.BigIntegerField(blank=True, null=True)),
                ("ends_at", models.BigIntegerField(blank=True, null=True)),
                (
                    "position",
                    models.IntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(100),
                        ],
                    ),
                ),
                (
                    "strength",
                    models.FloatField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1.1),
                            django.core.validators.MaxValueValidator(1000),
                        ],
                    ),
                ),
                (
                    "reach",
                    models.FloatField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(0.01),
                            django.core.validators.MaxValueValidator(1),
                        ],
                    ),
                ),
                ("note", models.CharField(blank=True, max_length=1000)),
                ("version", models.PositiveIntegerField(default=1)),
                ("saved_at", models.BigIntegerField(default=0)),
                ("saved_by", models.TextField(blank=True)),
            ],
        ),
        migrations.CreateModel(
            name="Tuning",
            fields=[
                ("name", models.CharField(max_length=50, primary_key=True, serialize=False)),
                ("text", models.TextField(blank=True)),
            ],
        ),
        migrations.CreateModel(
            name="Pacing",
            fields=[
                (
                    "rule",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="newsrec.storedrule",
                    ),
                ),
                ("since", models.BigIntegerField()),
                ("events", models.BigIntegerField()),
                ("exposures", models.BigIntegerField()),
                ("active", models.IntegerField(default=0)),
                ("reached", models.IntegerField(default=0)),
                ("price", models.FloatField(default=1.0)),
                ("finished", models.BooleanField(default=False)),
            ],
        ),
    ]
