import django.db.models.deletion
from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def queue_running_matches(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """From here on a cluster has at most one running. No worker runs during an upgrade."""
    apps.get_model("ingest", "Job").objects.filter(kind="match", state="running").update(state="queued", holder=None)


class Migration(migrations.Migration):
    dependencies = [
        ("ingest", "0008_diagnosis"),
    ]

    operations = [
        migrations.RunPython(queue_running_matches, migrations.RunPython.noop),
        migrations.CreateModel(
            name="PendingChange",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("periods", models.JSONField(default=list)),
                ("api_objects", models.JSONField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="MergedSlice",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("start", models.DateTimeField()),
                ("summary", models.BinaryField()),
                ("runs", models.BinaryField()),
            ],
        ),
        migrations.CreateModel(
            name="Observation",
            fields=[
                ("file", models.IntegerField()),
                ("line", models.BigIntegerField()),
                ("id", models.BigIntegerField(primary_key=True, serialize=False)),
                ("reading", models.IntegerField()),
                ("api_object", models.TextField(db_index=True)),
                ("rank", models.JSONField()),
                ("has_fault", models.BooleanField()),
                ("received", models.DateTimeField(null=True)),
                ("aliases", models.JSONField()),
                ("known_by", models.TextField()),
                ("kinds", models.JSONField()),
                ("is_current", models.BooleanField(default=False)),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="SegmentPiece",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("size", models.BigIntegerField()),
                ("files", models.JSONField()),
                ("pack", models.FileField(max_length=200, upload_to="")),
                ("audit", models.FileField(max_length=200, upload_to="")),
                ("log_index", models.FileField(max_length=200, upload_to="")),
                ("is_indexed", models.BooleanField(default=False)),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.AddField(
            model_name="capturedalert",
            name="observation",
            field=models.BigIntegerField(db_index=True, null=True),
        ),
        migrations.AddField(
            model_name="clusterversion",
            name="observation",
            field=models.BigIntegerField(db_index=True, null=True),
        ),
        migrations.AddField(
            model_name="container",
            name="observation",
            field=models.BigIntegerField(db_index=True, null=True),
        ),
        migrations.AddField(
            model_name="deletion",
            name="observation",
            field=models.BigIntegerField(db_index=True, null=True),
        ),
        migrations.AddField(
            model_name="endpoint",
            name="observation",
            field=models.BigIntegerField(db_index=True, null=True),
        ),
        migrations.AddField(
            model_name="etcdalarm",
            name="observation",
            field=models.BigIntegerField(db_index=True, null=True),
        ),
        migrations.AddField(
            model_name="etcdhealth",
            name="observation",
            field=models.BigIntegerField(db_index=True, null=True),
        ),
        migrations.AddField(
            model_name="etcdmember",
            name="observation",
            field=models.BigIntegerField(db_index=True, null=True),
        ),
        migrations.AddField(
            model_name="etcdstatus",
            name="observation",
            field=models.BigIntegerField(db_index=True, null=True),
        ),
        migrations.AddField(
            model_name="event",
            name="observation",
            field=models.BigIntegerField(db_index=True, null=True),
        ),
        migrations.AddField(
            model_name="identity",
            name="observation",
            field=models.BigIntegerField(db_index=True, null=True),
        ),
        migrations.AddField(
            model_name="identityclaim",
            name="observation",
            field=models.BigIntegerField(db_index=True, null=True),
        ),
        migrations.AddField(
            model_name="identitysample",
            name="observation",
            field=models.BigIntegerField(db_index=True, null=True),
        ),
        migrations.AddField(
            model_name="installer",
            name="observation",
            field=models.BigIntegerField(db_index=True, null=True),
        ),
        migrations.AddField(
            model_name="job",
            name="is_live",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="node",
            name="observation",
            field=models.BigIntegerField(db_index=True, null=True),
        ),
        migrations.AddField(
            model_name="noderevision",
            name="observation",
            field=models.BigIntegerField(db_index=True, null=True),
        ),
        migrations.AddField(
            model_name="objectstatus",
            name="observation",
            field=models.BigIntegerField(db_index=True, null=True),
        ),
        migrations.AddField(
            model_name="operator",
            name="observation",
            field=models.BigIntegerField(db_index=True, null=True),
        ),
        migrations.AddField(
            model_name="operatorcondition",
            name="observation",
            field=models.BigIntegerField(db_index=True, null=True),
        ),
        migrations.AddField(
            model_name="pod",
            name="observation",
            field=models.BigIntegerField(db_index=True, null=True),
        ),
        migrations.AddField(
            model_name="signal",
            name="api_object",
            field=models.TextField(default=""),
        ),
        migrations.AddField(
            model_name="signal",
            name="is_sliced",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="signal",
            name="rank",
            field=models.JSONField(null=True),
        ),
        migrations.AddField(
            model_name="signal",
            name="reading",
            field=models.IntegerField(default=0),
        ),
        migrations.AddField(
            model_name="sourcefile",
            name="capture_began",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="sourcefile",
            name="captured_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="sourcefile",
            name="checksum",
            field=models.BigIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="sourcefile",
            name="unfinished_from",
            field=models.BigIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="teampattern",
            name="applied_rules",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="upload",
            name="is_open",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="upload",
            name="is_stale",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="upload",
            name="reading",
            field=models.IntegerField(default=0),
        ),
        migrations.AddField(
            model_name="webhook",
            name="observation",
            field=models.BigIntegerField(db_index=True, null=True),
        ),
        migrations.AddIndex(
            model_name="auditrollup",
            index=models.Index(fields=["cluster", "time"], name="ingest_audi_cluster_46573a_idx"),
        ),
        migrations.AddIndex(
            model_name="job",
            index=models.Index(fields=["cluster", "state"], name="ingest_job_cluster_18ae86_idx"),
        ),
        migrations.AddIndex(
            model_name="signal",
            index=models.Index(fields=["upload", "is_sliced", "time"], name="ingest_sign_upload__f1f648_idx"),
        ),
        migrations.AddIndex(
            model_name="webhookfailure",
            index=models.Index(fields=["cluster", "time"], name="ingest_webh_cluster_dc9c74_idx"),
        ),
        migrations.AddConstraint(
            model_name="job",
            constraint=models.UniqueConstraint(
                condition=models.Q(("kind", "match"), ("state", "running")),
                fields=("cluster",),
                name="one_evaluation_at_a_time",
            ),
        ),
        migrations.AddField(
            model_name="pendingchange",
            name="cluster",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="pending_changes", to="ingest.cluster"
            ),
        ),
        migrations.AddField(
            model_name="pendingchange",
            name="upload",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="pending_changes",
                to="ingest.upload",
            ),
        ),
        migrations.AddField(
            model_name="mergedslice",
            name="cluster",
            field=models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name="slices", to="ingest.cluster"
            ),
        ),
        migrations.AddField(
            model_name="observation",
            name="upload",
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="ingest.upload"),
        ),
        migrations.AddField(
            model_name="segmentpiece",
            name="upload",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="pieces", to="ingest.upload"
            ),
        ),
        migrations.AddConstraint(
            model_name="mergedslice",
            constraint=models.UniqueConstraint(fields=("cluster", "start"), name="one_slice_per_start"),
        ),
    ]
