from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("newsrec", "0029_lapses"),
    ]

    operations = [
        migrations.CreateModel(
            name="PastReceipt",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("article", models.IntegerField()),
                ("withdrawn_at", models.BigIntegerField()),
                ("restored_at", models.BigIntegerField()),
                ("figures", models.JSONField()),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("article", "withdrawn_at"), name="one_past_receipt"
                    )
                ],
            },
        ),
    ]
