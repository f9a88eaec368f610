import uuid

import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Change",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("cluster_id", models.BigIntegerField()),
                ("topic", models.CharField(max_length=20)),
                ("created", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="Cluster",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=200, unique=True)),
                ("created", models.DateTimeField(default=django.utils.timezone.now)),
                ("evidence_version", models.IntegerField(default=0)),
                ("page_version", models.IntegerField(default=0)),
                ("versions", models.JSONField(default=dict)),
                ("year_shifts", models.JSONField(default=dict)),
                ("example", models.CharField(default="", max_length=10)),
            ],
        ),
        migrations.CreateModel(
            name="Discard",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.TextField()),
                ("created", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="Transfer",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("cluster_name", models.TextField()),
                ("sender", models.TextField()),
                ("names", models.JSONField()),
                ("sizes", models.JSONField()),
                ("touched", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="Upload",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("name", models.TextField()),
                ("size", models.BigIntegerField()),
                ("sender", models.TextField()),
                ("created", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "state",
                    models.CharField(
                        choices=[("queued", "Queued"), ("running", "Running"), ("done", "Done"), ("failed", "Failed")],
                        default="queued",
                        max_length=10,
                    ),
                ),
                ("percent", models.SmallIntegerField(default=0)),
                ("activity", models.TextField(default="")),
                ("error", models.TextField(default="")),
                ("summary", models.JSONField(null=True)),
                ("included", models.BooleanField(default=False)),
                ("cluster_uid", models.TextField(default="")),
                ("question", models.TextField(default="")),
                ("captured_at", models.DateTimeField(null=True)),
                ("streamed_until", models.DateTimeField(null=True)),
                ("pack", models.FileField(max_length=200, upload_to="")),
                ("audit", models.FileField(max_length=200, upload_to="")),
                ("log_index", models.FileField(max_length=200, upload_to="")),
                ("own_findings", models.JSONField(default=list)),
                (
                    "cluster",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="uploads", to="ingest.cluster"
                    ),
                ),
            ],
            options={
                "ordering": ["created", "id"],
            },
        ),
        migrations.CreateModel(
            name="Signal",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("file", models.IntegerField()),
                ("line", models.BigIntegerField()),
                ("component", models.TextField()),
                ("node", models.TextField()),
                ("namespace", models.TextField()),
                ("pod", models.TextField()),
                ("kind", models.TextField()),
                ("time", models.DateTimeField(null=True)),
                ("end", models.DateTimeField(null=True)),
                ("time_inferred", models.BooleanField()),
                ("stream", models.TextField()),
                ("fields", models.JSONField()),
                ("field_lines", models.JSONField()),
                ("count", models.BigIntegerField()),
                ("keys", models.BinaryField()),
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
        migrations.CreateModel(
            name="Problem",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("file", models.TextField()),
                ("file_number", models.IntegerField()),
                ("line", models.BigIntegerField(null=True)),
                ("message", models.TextField()),
                (
                    "upload",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="problems", to="ingest.upload"
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Pod",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("file", models.IntegerField()),
                ("line", models.BigIntegerField()),
                ("key", models.TextField()),
                ("is_current", models.BooleanField(default=False)),
                ("namespace", models.TextField()),
                ("name", models.TextField()),
                ("node", models.TextField()),
                ("host_ip", models.TextField(default="")),
                ("phase", models.TextField()),
                ("created", models.DateTimeField(null=True)),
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
        migrations.CreateModel(
            name="Original",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.TextField()),
                ("file", models.FileField(max_length=200, upload_to="")),
                (
                    "upload",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="originals", to="ingest.upload"
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="OperatorCondition",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("file", models.IntegerField()),
                ("line", models.BigIntegerField()),
                ("key", models.TextField()),
                ("is_current", models.BooleanField(default=False)),
                ("operator", models.TextField()),
                ("type", models.TextField()),
                ("status", models.TextField()),
                ("reason", models.TextField()),
                ("message", models.TextField()),
                ("since", models.DateTimeField(null=True)),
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
        migrations.CreateModel(
            name="Operator",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("file", models.IntegerField()),
                ("line", models.BigIntegerField()),
                ("key", models.TextField()),
                ("is_current", models.BooleanField(default=False)),
                ("name", models.TextField()),
                ("version", models.TextField()),
                ("available", models.BooleanField(null=True)),
                ("progressing", models.BooleanField(null=True)),
                ("degraded", models.BooleanField(null=True)),
                ("since", models.DateTimeField(null=True)),
                ("message", models.TextField()),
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
        migrations.CreateModel(
            name="NodeRevision",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("file", models.IntegerField()),
                ("line", models.BigIntegerField()),
                ("key", models.TextField()),
                ("is_current", models.BooleanField(default=False)),
                ("operand", models.TextField()),
                ("node", models.TextField()),
                ("current", models.BigIntegerField()),
                ("target", models.BigIntegerField()),
                ("latest", models.BigIntegerField()),
                ("failed", models.BigIntegerField()),
                ("failed_reason", models.TextField()),
                ("failed_message", models.TextField()),
                ("failed_time", models.DateTimeField(null=True)),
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
        migrations.CreateModel(
            name="Node",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("file", models.IntegerField()),
                ("line", models.BigIntegerField()),
                ("key", models.TextField()),
                ("is_current", models.BooleanField(default=False)),
                ("name", models.TextField()),
                ("roles", models.TextField()),
                ("address", models.TextField()),
                ("ready", models.BooleanField(null=True)),
                ("since", models.DateTimeField(null=True)),
                ("kubelet_version", models.TextField()),
                ("warnings", models.TextField()),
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
        migrations.CreateModel(
            name="Job",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(
                        choices=[("ingest", "Ingest"), ("match", "Match"), ("index", "Index"), ("stream", "Stream")],
                        max_length=10,
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[("queued", "Queued"), ("running", "Running"), ("done", "Done"), ("failed", "Failed")],
                        db_index=True,
                        default="queued",
                        max_length=10,
                    ),
                ),
                ("attempts", models.SmallIntegerField(default=0)),
                ("holder", models.UUIDField(null=True)),
                ("due", models.DateTimeField(default=django.utils.timezone.now)),
                ("created", models.DateTimeField(default=django.utils.timezone.now)),
                ("error", models.TextField(default="")),
                (
                    "cluster",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="jobs", to="ingest.cluster"
                    ),
                ),
                (
                    "upload",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.CASCADE, related_name="jobs", to="ingest.upload"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Installer",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("file", models.IntegerField()),
                ("line", models.BigIntegerField()),
                ("key", models.TextField()),
                ("is_current", models.BooleanField(default=False)),
                ("operand", models.TextField()),
                ("namespace", models.TextField()),
                ("pod", models.TextField()),
                ("node", models.TextField()),
                ("revision", models.BigIntegerField()),
                ("retry", models.BigIntegerField()),
                ("phase", models.TextField()),
                ("started", models.DateTimeField(null=True)),
                ("finished", models.DateTimeField(null=True)),
                ("message", models.TextField()),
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
        migrations.CreateModel(
            name="IdentitySample",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("file", models.IntegerField()),
                ("line", models.BigIntegerField()),
                ("key", models.TextField()),
                ("is_current", models.BooleanField(default=False)),
                ("series", models.TextField()),
                ("time", models.DateTimeField(null=True)),
                ("count", models.BigIntegerField()),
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
        migrations.CreateModel(
            name="IdentityClaim",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("file", models.IntegerField()),
                ("line", models.BigIntegerField()),
                ("key", models.TextField()),
                ("is_current", models.BooleanField(default=False)),
                ("number", models.BigIntegerField()),
                ("labels", models.TextField()),
                ("namespace", models.TextField()),
                ("node_ip", models.TextField()),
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
        migrations.CreateModel(
            name="Identity",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("file", models.IntegerField()),
                ("line", models.BigIntegerField()),
                ("key", models.TextField()),
                ("is_current", models.BooleanField(default=False)),
                ("number", models.BigIntegerField()),
                ("labels", models.TextField()),
                ("namespace", models.TextField()),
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
        migrations.CreateModel(
            name="EtcdStatus",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("file", models.IntegerField()),
                ("line", models.BigIntegerField()),
                ("key", models.TextField()),
                ("is_current", models.BooleanField(default=False)),
                ("member", models.TextField()),
                ("endpoint", models.TextField()),
                ("version", models.TextField()),
                ("leader", models.TextField()),
                ("term", models.BigIntegerField()),
                ("size", models.BigIntegerField()),
                ("size_in_use", models.BigIntegerField()),
                ("quota", models.BigIntegerField()),
                ("errors", models.TextField()),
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
        migrations.CreateModel(
            name="EtcdMember",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("file", models.IntegerField()),
                ("line", models.BigIntegerField()),
                ("key", models.TextField()),
                ("is_current", models.BooleanField(default=False)),
                ("member", models.TextField()),
                ("name", models.TextField()),
                ("endpoint", models.TextField()),
                ("is_learner", models.BooleanField()),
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
        migrations.CreateModel(
            name="EtcdHealth",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("file", models.IntegerField()),
                ("line", models.BigIntegerField()),
                ("key", models.TextField()),
                ("is_current", models.BooleanField(default=False)),
                ("endpoint", models.TextField()),
                ("healthy", models.BooleanField()),
                ("error", models.TextField()),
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
        migrations.CreateModel(
            name="EtcdAlarm",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("file", models.IntegerField()),
                ("line", models.BigIntegerField()),
                ("key", models.TextField()),
                ("is_current", models.BooleanField(default=False)),
                ("member", models.TextField()),
                ("alarm", models.TextField()),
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
        migrations.CreateModel(
            name="Endpoint",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("file", models.IntegerField()),
                ("line", models.BigIntegerField()),
                ("key", models.TextField()),
                ("is_current", models.BooleanField(default=False)),
                ("namespace", models.TextField()),
                ("name", models.TextField()),
                ("identity", models.BigIntegerField()),
                ("node_ip", models.TextField()),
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
        migrations.CreateModel(
            name="Deletion",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("file", models.IntegerField()),
                ("line", models.BigIntegerField()),
                ("key", models.TextField()),
                ("is_current", models.BooleanField(default=False)),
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
        migrations.CreateModel(
            name="Crash",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("file", models.IntegerField()),
                ("line", models.BigIntegerField()),
                ("component", models.TextField()),
                ("node", models.TextField()),
                ("namespace", models.TextField()),
                ("pod", models.TextField()),
                ("time", models.DateTimeField(null=True)),
                ("fingerprint", models.CharField(db_index=True, max_length=32)),
                ("message", models.TextField()),
                ("function", models.TextField()),
                ("release", models.TextField(default="")),
                ("frames", models.JSONField()),
                ("frame_lines", models.JSONField()),
                (
                    "cluster",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="crashes", to="ingest.cluster"
                    ),
                ),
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
        migrations.CreateModel(
            name="Coverage",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("component", models.TextField()),
                ("node", models.TextField()),
                ("namespace", models.TextField()),
                ("pod", models.TextField()),
                ("file", models.IntegerField()),
                ("source", models.TextField()),
                ("stream", models.TextField()),
                ("start", models.DateTimeField(null=True)),
                ("end", models.DateTimeField(null=True)),
                ("year_guessed", models.BooleanField()),
                (
                    "upload",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="coverage", to="ingest.upload"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Container",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("file", models.IntegerField()),
                ("line", models.BigIntegerField()),
                ("key", models.TextField()),
                ("is_current", models.BooleanField(default=False)),
                ("namespace", models.TextField()),
                ("pod", models.TextField()),
                ("node", models.TextField()),
                ("name", models.TextField()),
                ("is_init", models.BooleanField()),
                ("image", models.TextField()),
                ("ready", models.BooleanField()),
                ("restarts", models.BigIntegerField()),
                ("state", models.TextField()),
                ("reason", models.TextField()),
                ("started", models.DateTimeField(null=True)),
                ("exit_code", models.BigIntegerField(null=True)),
                ("exit_reason", models.TextField()),
                ("exit_message", models.TextField()),
                ("exit_time", models.DateTimeField(null=True)),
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
        migrations.CreateModel(
            name="ClusterVersion",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("file", models.IntegerField()),
                ("line", models.BigIntegerField()),
                ("key", models.TextField()),
                ("is_current", models.BooleanField(default=False)),
                ("cluster_uid", models.TextField()),
                ("version", models.TextField()),
                ("desired", models.TextField()),
                ("channel", models.TextField()),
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
        migrations.CreateModel(
            name="CapturedAlert",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("file", models.IntegerField()),
                ("line", models.BigIntegerField()),
                ("key", models.TextField()),
                ("is_current", models.BooleanField(default=False)),
                ("name", models.TextField()),
                ("state", models.TextField()),
                ("labels", models.JSONField()),
                ("summary", models.TextField()),
                ("since", models.DateTimeField(null=True)),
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
        migrations.CreateModel(
            name="AuditRollup",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("file", models.IntegerField()),
                ("line", models.BigIntegerField()),
                ("time", models.DateTimeField()),
                ("server", models.TextField()),
                ("node", models.TextField()),
                ("code", models.SmallIntegerField()),
                ("count", models.BigIntegerField()),
                (
                    "cluster",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="audit_rollups", to="ingest.cluster"
                    ),
                ),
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
        migrations.CreateModel(
            name="Webhook",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("file", models.IntegerField()),
                ("line", models.BigIntegerField()),
                ("key", models.TextField()),
                ("is_current", models.BooleanField(default=False)),
                ("name", models.TextField()),
                ("configuration", models.TextField()),
                ("is_mutating", models.BooleanField()),
                ("fails_open", models.BooleanField()),
                ("timeout", models.BigIntegerField()),
                ("target", models.TextField()),
                ("rules", models.TextField()),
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
        migrations.CreateModel(
            name="WebhookFailure",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("file", models.IntegerField()),
                ("line", models.BigIntegerField()),
                ("time", models.DateTimeField(null=True)),
                ("node", models.TextField()),
                ("webhook", models.TextField()),
                ("cause", models.TextField()),
                ("policy", models.TextField()),
                ("count", models.BigIntegerField()),
                (
                    "cluster",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="webhook_failures",
                        to="ingest.cluster",
                    ),
                ),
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
        migrations.CreateModel(
            name="Batch",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("digest", models.CharField(max_length=64)),
                ("received", models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
                ("body", models.BinaryField(null=True)),
                (
                    "cluster",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="batches",
                        to="ingest.cluster",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(
                        condition=models.Q(("body__isnull", False)), fields=["cluster", "id"], name="waiting_batches"
                    )
                ],
                "constraints": [models.UniqueConstraint(fields=("cluster", "digest"), name="one_batch_per_digest")],
            },
        ),
        migrations.CreateModel(
            name="SourceFile",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("component", models.TextField()),
                ("node", models.TextField()),
                ("namespace", models.TextField()),
                ("pod", models.TextField()),
                ("number", models.IntegerField()),
                ("path", models.TextField()),
                ("status", models.CharField(max_length=10)),
                ("detail", models.TextField()),
                ("size", models.BigIntegerField()),
                ("lines", models.BigIntegerField()),
                ("start", models.DateTimeField(null=True)),
                ("end", models.DateTimeField(null=True)),
                ("blocks", models.JSONField()),
                ("withheld", models.JSONField()),
                (
                    "upload",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="files",
                        to="ingest.upload",
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("upload", "number"), name="one_file_per_number")],
            },
        ),
        migrations.CreateModel(
            name="Occurrence",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("file", models.IntegerField()),
                ("line", models.BigIntegerField()),
                ("kind", models.TextField()),
                ("time", models.DateTimeField(null=True)),
                ("node", models.TextField()),
                ("count", models.BigIntegerField()),
                ("fields", models.JSONField()),
                (
                    "cluster",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="occurrences",
                        to="ingest.cluster",
                    ),
                ),
                (
                    "upload",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="ingest.upload"
                    ),
                ),
            ],
            options={
                "indexes": [models.Index(fields=["cluster", "kind", "time"], name="ingest_occu_cluster_9e6a96_idx")],
            },
        ),
        migrations.CreateModel(
            name="Finding",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(max_length=32)),
                ("pattern", models.CharField(max_length=100)),
                ("verdict", models.CharField(max_length=10)),
                ("position", models.IntegerField()),
                ("withdrawn", models.BooleanField(default=False)),
                ("start", models.DateTimeField(null=True)),
                ("end", models.DateTimeField(null=True)),
                ("created", models.DateTimeField(default=django.utils.timezone.now)),
                ("document", models.JSONField()),
                (
                    "cluster",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="findings", to="ingest.cluster"
                    ),
                ),
                ("uploads", models.ManyToManyField(related_name="findings", to="ingest.upload")),
            ],
            options={
                "ordering": ["position"],
                "constraints": [models.UniqueConstraint(fields=("cluster", "key"), name="one_finding_per_key")],
            },
        ),
        migrations.CreateModel(
            name="Event",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("file", models.IntegerField()),
                ("line", models.BigIntegerField()),
                ("key", models.TextField()),
                ("is_current", models.BooleanField(default=False)),
                ("namespace", models.TextField()),
                ("object_kind", models.TextField()),
                ("object_name", models.TextField()),
                ("node", models.TextField()),
                ("reporter", models.TextField()),
                ("type", models.TextField()),
                ("reason", models.TextField()),
                ("message", models.TextField()),
                ("count", models.BigIntegerField()),
                ("first_time", models.DateTimeField(null=True)),
                ("last_time", models.DateTimeField(null=True)),
                (
                    "upload",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="ingest.upload"
                    ),
                ),
            ],
            options={
                "indexes": [models.Index(fields=["upload", "last_time"], name="ingest_even_upload__76f60b_idx")],
            },
        ),
    ]
