import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("ingest", "0006_first_findings"),
    ]

    operations = [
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
                    ("piece", "Piece"),
                    ("join", "Join"),
                ],
                max_length=10,
            ),
        ),
        migrations.CreateModel(
            name="IndexPiece",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.IntegerField()),
                ("stretches", models.JSONField()),
                ("file", models.FileField(max_length=200, upload_to="")),
                (
                    "upload",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="index_pieces", to="ingest.upload"
                    ),
                ),
            ],
            options={
                "ordering": ["number"],
            },
        ),
    ]
