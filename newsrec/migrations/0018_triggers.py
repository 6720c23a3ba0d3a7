from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("newsrec", "0017_admin_keys")]

    operations = [migrations.RenameModel(old_name="Cue", new_name="Trigger")]
