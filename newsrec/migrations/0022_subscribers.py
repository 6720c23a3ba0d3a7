from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("newsrec", "0021_editions")]

    operations = [
        migrations.AddField(
            "readerprofile", "subscriber", models.BooleanField(blank=True, null=True)
        ),
        migrations.AddField(
            "readerprofile", "subscriber_as_of", models.BigIntegerField(blank=True, null=True)
        ),
    ]
