from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("newsrec", "0023_reports")]

    operations = [
        migrations.AddField(
            "storedrule",
            "access",
            models.CharField(
                blank=True, choices=[("free", "free"), ("paywall", "paywall")], max_length=10
            ),
        ),
        migrations.AddField("storedrule", "subscriber", models.BooleanField(blank=True, null=True)),
        migrations.AddField("storedrule", "segments", models.JSONField(blank=True, default=list)),
    ]
