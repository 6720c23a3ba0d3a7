from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("newsrec", "0020_any_id_for_a_feed_entry"),
    ]

    operations = [
        migrations.AddField(
            model_name="apikey",
            name="editions",
            field=models.JSONField(
                blank=True, default=list, help_text="The only ones that it is for, if any."
            ),
        ),
        migrations.AddField(
            model_name="feedsource",
            name="editions",
            field=models.JSONField(
                blank=True, default=list, help_text="Those that its articles belong to, if not all."
            ),
        ),
        migrations.AddField(
            model_name="member",
            name="editions",
            field=models.JSONField(
                blank=True, default=list, help_text="The only ones that they work on, if any."
            ),
        ),
        migrations.AddField(
            model_name="readerprofile",
            name="languages",
            field=models.JSONField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="storedrule",
            name="editions",
            field=models.JSONField(blank=True, default=list),
        ),
        migrations.AddField(
            model_name="storedrule",
            name="modules",
            field=models.JSONField(blank=True, default=list),
        ),
    ]
