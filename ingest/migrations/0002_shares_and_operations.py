import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("ingest", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Hold",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("until", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="Tally",
            fields=[
                ("name", models.CharField(max_length=50, primary_key=True, serialize=False)),
                ("value", models.BigIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name="WorkerSlot",
            fields=[
                ("id", models.UUIDField(primary_key=True, serialize=False)),
                ("queues", models.JSONField()),
                ("seen", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.AddField(
            model_name="job",
            name="share",
            field=models.SmallIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="job",
            name="shares",
            field=models.SmallIntegerField(default=1),
        ),
        migrations.AlterField(
            model_name="discard",
            name="name",
            field=models.TextField(db_index=True),
        ),
        migrations.AlterField(
            model_name="job",
            name="kind",
            field=models.CharField(
                choices=[
                    ("ingest", "Ingest"),
                    ("match", "Match"),
                    ("index", "Index"),
                    ("stream", "Stream"),
                    ("read", "Read"),
                    ("assemble", "Assemble"),
                ],
                max_length=10,
            ),
        ),
        migrations.CreateModel(
            name="StoredPart",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("share", models.SmallIntegerField()),
                ("contents", models.FileField(max_length=200, upload_to="")),
                ("pack", models.FileField(max_length=200, upload_to="")),
                ("audit_stages", models.FileField(max_length=200, upload_to="")),
                (
                    "upload",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="parts",
                        to="ingest.upload",
                    ),
                ),
            ],
            options={
                "ordering": ["share"],
                "constraints": [models.UniqueConstraint(fields=("upload", "share"), name="one_part_per_share")],
            },
        ),
    ]
