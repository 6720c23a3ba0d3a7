import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("newsrec", "0018_triggers"),
    ]

    operations = [
        migrations.CreateModel(
            name="SiteArchive",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("address", models.CharField(max_length=2000, unique=True)),
                (
                    "kind",
                    models.TextField(
                        choices=[
                            ("wordpress", "WordPress's API"),
                            ("ghost", "Ghost's API"),
                            ("feed", "Its feed"),
                            ("sitemap", "Its sitemaps"),
                        ]
                    ),
                ),
                ("urls", models.JSONField(default=list)),
                ("home", models.TextField()),
                ("title", models.TextField()),
                ("api_error", models.TextField()),
                ("found_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("options", models.TextField()),
                ("listed", models.PositiveIntegerField(default=0)),
                ("read", models.PositiveIntegerField(default=0)),
                ("is_behind", models.BooleanField(default=True)),
                ("api", models.TextField()),
                ("unswept", models.PositiveIntegerField(default=0)),
                ("is_sweep_urgent", models.BooleanField(default=True)),
                ("was_swept", models.BooleanField(default=False)),
                ("unlisted", models.IntegerField(default=0)),
                ("is_walked", models.BooleanField(default=False)),
                ("listed_at", models.DateTimeField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="ArchiveSitemap",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(max_length=64)),
                ("time", models.BigIntegerField()),
                ("is_waiting", models.BooleanField(default=True)),
                ("failures", models.PositiveIntegerField(default=0)),
                ("retry_at", models.DateTimeField(null=True)),
                ("url", models.TextField()),
                ("tier", models.PositiveSmallIntegerField()),
                ("place", models.PositiveIntegerField(default=0)),
                ("is_announced", models.BooleanField(default=False)),
                ("conditions", models.JSONField(default=dict)),
                ("version", models.TextField()),
                ("read_at", models.DateTimeField(null=True)),
                ("changed_at", models.DateTimeField(null=True)),
                (
                    "parent",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="children",
                        to="newsrec.archivesitemap",
                    ),
                ),
                (
                    "archive",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="sitemaps",
                        to="newsrec.sitearchive",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ArchivePost",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(max_length=64)),
                ("time", models.BigIntegerField()),
                ("is_waiting", models.BooleanField(default=True)),
                ("failures", models.PositiveIntegerField(default=0)),
                ("retry_at", models.DateTimeField(null=True)),
                ("version", models.TextField()),
                ("article_id", models.TextField()),
                (
                    "archive",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="posts",
                        to="newsrec.sitearchive",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ArchivePage",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(max_length=64)),
                ("time", models.BigIntegerField()),
                ("is_waiting", models.BooleanField(default=True)),
                ("failures", models.PositiveIntegerField(default=0)),
                ("retry_at", models.DateTimeField(null=True)),
                ("url", models.TextField()),
                ("tier", models.PositiveSmallIntegerField()),
                ("lastmod", models.BigIntegerField()),
                ("is_article", models.BooleanField(null=True)),
                (
                    "sitemap",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="pages",
                        to="newsrec.archivesitemap",
                    ),
                ),
                (
                    "archive",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="pages",
                        to="newsrec.sitearchive",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="feedsource",
            name="archive",
            field=models.OneToOneField(
                blank=True,
                editable=False,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                to="newsrec.sitearchive",
            ),
        ),
        migrations.AddConstraint(
            model_name="archivesitemap",
            constraint=models.UniqueConstraint(fields=("archive", "key"), name="archive_sitemap"),
        ),
        migrations.AddIndex(
            model_name="archivepost",
            index=models.Index(fields=["archive", "time"], name="archive_posts_by_time"),
        ),
        migrations.AddIndex(
            model_name="archivepost",
            index=models.Index(
                condition=models.Q(("is_waiting", True)),
                fields=["archive", "time"],
                name="archive_posts_waiting",
            ),
        ),
        migrations.AddConstraint(
            model_name="archivepost",
            constraint=models.UniqueConstraint(fields=("archive", "key"), name="archive_post"),
        ),
        migrations.AddIndex(
            model_name="archivepage",
            index=models.Index(
                condition=models.Q(("is_waiting", True)),
                fields=["archive", "tier", "-time", "-id"],
                name="archive_pages_waiting",
            ),
        ),
        migrations.AddConstraint(
            model_name="archivepage",
            constraint=models.UniqueConstraint(fields=("archive", "key"), name="archive_page"),
        ),
    ]
