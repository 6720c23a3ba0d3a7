from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("newsrec", "0016_profile_changes"),
    ]

    operations = [
        migrations.AlterField(
            model_name="apikey",
            name="role",
            field=models.CharField(
                choices=[
                    ("server", "Server"),
                    ("editor", "Editor"),
                    ("admin", "Admin"),
                    ("public", "Public"),
                ],
                max_length=20,
            ),
        ),
    ]
