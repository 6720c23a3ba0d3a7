from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("newsrec", "0025_conversion_metrics"),
    ]

    operations = [
        migrations.CreateModel(
            name="FeedAddress",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("digest", models.TextField(unique=True)),
                ("reader_id", models.TextField(db_index=True)),
                ("editions", models.JSONField(default=list)),
                ("issued_at", models.BigIntegerField()),
            ],
        ),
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
    ]
