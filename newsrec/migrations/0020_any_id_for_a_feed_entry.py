from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("newsrec", "0019_site_archives")]

    operations = [migrations.AlterField("feedentry", "article_id", models.TextField())]
