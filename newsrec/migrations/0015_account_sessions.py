from typing import Any

from django.db import migrations, models


def keep_readers_signed_in(apps: Any, schema_editor: Any) -> None:
    """Their cookies have no key, which stands for the session with an empty one."""
    session = apps.get_model("newsrec", "AccountSession")
    accounts = apps.get_model("newsrec", "Account").objects.values_list("pk", flat=True)
    session.objects.bulk_create((session(account_id=pk, key="") for pk in accounts), 1000)


class Migration(migrations.Migration):
    dependencies = [("newsrec", "0014_mail_and_push_failures")]

    operations = [
        migrations.CreateModel(
            name="AccountSession",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.TextField()),
                (
                    "account",
                    models.ForeignKey(
                        on_delete=models.CASCADE, related_name="sessions", to="newsrec.account"
                    ),
                ),
            ],
        ),
        migrations.RunPython(keep_readers_signed_in, migrations.RunPython.noop),
    ]
