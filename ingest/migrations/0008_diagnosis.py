import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("ingest", "0007_index_pieces"),
    ]

    operations = [
        migrations.CreateModel(
            name="Diagnosis",
            fields=[
                (
                    "cluster",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="ingest.cluster",
                    ),
                ),
                ("document", models.JSONField()),
            ],
        ),
        migrations.AddField(
            model_name="event",
            name="age",
            field=models.BigIntegerField(null=True),
        ),
        migrations.CreateModel(
            name="Cause",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("withdrawn", models.BooleanField(default=False)),
                ("document", models.JSONField()),
                (
                    "cluster",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="causes", to="ingest.cluster"
                    ),
                ),
                ("uploads", models.ManyToManyField(related_name="causes", to="ingest.upload")),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="ObjectStatus",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("file", models.IntegerField()),
                ("line", models.BigIntegerField()),
                ("key", models.TextField()),
                ("is_current", models.BooleanField(default=False)),
                ("kind", models.TextField()),
                ("namespace", models.TextField()),
                ("name", models.TextField()),
                ("node", models.TextField()),
                ("created", models.DateTimeField(null=True)),
                ("faults", models.JSONField()),
                ("details", models.JSONField()),
                ("last_line", models.BigIntegerField()),
                (
                    "upload",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="ingest.upload"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
    ]
