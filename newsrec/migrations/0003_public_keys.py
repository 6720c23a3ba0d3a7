from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("newsrec", "0002_feeds")]

    operations = [
        migrations.AlterField(
            model_name="apikey",
            name="role",
            field=models.CharField(
                choices=[("server", "Server"), ("editor", "Editor"), ("public", "Public")],
                max_length=20,
            ),
        ),
        migrations.AddField(
            model_name="apikey",
            name="origins",
            field=models.JSONField(blank=True, default=list, help_text="As browsers send them."),
        ),
        migrations.AddField(
            model_name="apikey",
            name="rate_limit",
            field=models.PositiveIntegerField(
                blank=True, help_text="Requests a minute, from all visitors together.", null=True
            ),
        ),
        migrations.AddField(
            model_name="apikey",
            name="visitor_rate_limit",
            field=models.PositiveIntegerField(
                blank=True, help_text="Requests a minute, from one address.", null=True
            ),
        ),
    ]
