from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("newsrec", "0028_weekly_mail"),
    ]

    operations = [
        migrations.AlterField(
            model_name="journalentry",
            name="kind",
            field=models.TextField(
                choices=[
                    ("key", "Key"),
                    ("person", "Person"),
                    ("password", "Password"),
                    ("sign-out", "Sign Out"),
                    ("webhook", "Webhook"),
                    ("feed", "Feed"),
                    ("article", "Article"),
                    ("headlines", "Headlines"),
                    ("erasure", "Erasure"),
                    ("profiling", "Profiling"),
                    ("privacy", "Privacy"),
                    ("block", "Block"),
                    ("mail", "Mail"),
                    ("push", "Push"),
                    ("reader-feeds", "Reader Feeds"),
                    ("folders", "Folders"),
                    ("restore", "Restore"),
                ]
            ),
        ),
        migrations.CreateModel(
            name="Lapse",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("reader_id", models.TextField()),
                ("time", models.BigIntegerField()),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("reader_id", "time"), name="lapse_once")
                ],
            },
        ),
    ]
