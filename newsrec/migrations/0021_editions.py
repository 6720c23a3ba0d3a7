from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("newsrec", "0020_any_id_for_a_feed_entry"),
    ]

    operations = [
        migrations.CreateModel(
            name="ListHour",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("hour", models.BigIntegerField()),
                ("list", models.TextField()),
                ("surface", models.TextField()),
                ("module", models.TextField()),
                ("served", models.BigIntegerField(default=0)),
                ("seen", models.BigIntegerField(default=0)),
                ("clicks", models.BigIntegerField(default=0)),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("hour", "list", "surface", "module"), name="one_list_hour"
                    )
                ],
            },
        ),
        migrations.AddField(
            model_name="experimentcount", name="modules", field=models.JSONField(default=dict)
        ),
        migrations.AddField(
            model_name="experimentunit", name="modules", field=models.JSONField(default=dict)
        ),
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
            model_name="pushsubscription",
            name="editions",
            field=models.JSONField(blank=True, default=list),
        ),
        migrations.AddField(
            model_name="subscription",
            name="editions",
            field=models.JSONField(blank=True, default=list),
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
        migrations.AddField(
            model_name="subscription",
            name="asked_in",
            field=models.JSONField(blank=True, default=list),
        ),
        migrations.AddField(
            model_name="pushsubscription",
            name="asked_in",
            field=models.JSONField(blank=True, default=list),
        ),
    ]
