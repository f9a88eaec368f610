"""Gives what earlier releases stored the columns that the merge rule reads. No file is read again."""

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.models import OuterRef, Subquery

FACT_MODELS = [
    *("Pod", "Container", "Installer", "Node", "Operator", "OperatorCondition", "ClusterVersion", "NodeRevision"),
    *("Webhook", "Event", "CapturedAlert", "ObjectStatus", "Identity", "IdentityClaim", "Endpoint", "IdentitySample"),
    *("EtcdMember", "EtcdStatus", "EtcdHealth", "EtcdAlarm"),
    # Last, since it counts only for an object that its upload has no live copy of.
    "Deletion",
]
STATIC_POD_OPERATORS = {
    "kube-apiserver": "KubeAPIServer",
    "kube-controller-manager": "KubeControllerManager",
    "kube-scheduler": "KubeScheduler",
    "etcd": "Etcd",
}
UNSLICED_KINDS = ("go.crash", "log.error", "process.exit", "process.stop", "process.start")
PENDING = ("queued", "running")
WHOLE = 2


def api_object(model: str, key: str, cluster_uid: str) -> str:
    first, second = [*key.split("/"), ""][:2]
    match model:
        case "Deletion":
            deleted_model, _, deleted_key = key.partition(" ")
            return api_object(deleted_model, deleted_key, cluster_uid)
        case "Pod" | "Container" | "Installer":
            return f"Pod/{first}/{second}"
        case "Operator" | "OperatorCondition":
            return f"ClusterOperator//{first}"
        case "ClusterVersion":
            return f"ClusterVersion//{cluster_uid}"
        case "NodeRevision":
            return f"{STATIC_POD_OPERATORS[first]}//cluster"
        case "Webhook":
            return f"{first}//{second}"
        case "Endpoint":
            return f"CiliumEndpoint/{key}"
        case "ObjectStatus":
            return key.replace(":", "/", 1)
    return f"{model}//{key}"


def add_observations(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    observation_model, number = apps.get_model("ingest", "Observation"), 0
    for upload_id, cluster_uid in list(apps.get_model("ingest", "Upload").objects.values_list("pk", "cluster_uid")):
        observations = {}
        for name in FACT_MODELS:
            model, links = apps.get_model("ingest", name), []
            repeats = "count" if name == "Event" else "observation"
            rows = model.objects.filter(upload=upload_id).values_list(
                "pk", "key", "file", "line", "is_current", repeats
            )
            for pk, key, file, line, is_current, count in rows:
                if (identity := api_object(name, key, cluster_uid)) not in observations:
                    observations[identity] = observation_model(
                        id=(number := number + 1),
                        upload_id=upload_id,
                        file=file,
                        line=line,
                        reading=0,
                        api_object=identity,
                        rank=[count or 0, WHOLE, 0, 0, 0, 0],
                        has_fault=False,
                        aliases=[],
                        known_by="",
                        kinds=[],
                    )
                observation = observations[identity]
                if name != "Deletion" or observation.kinds in ([], ["Deletion"]):
                    observation.kinds = sorted({*observation.kinds, name})
                    observation.is_current |= is_current
                    links.append((observation.id, observation.is_current, pk))
            with schema_editor.connection.cursor() as cursor:
                table = model._meta.db_table
                cursor.executemany(f"UPDATE {table} SET observation = %s, is_current = %s WHERE id = %s", links)
        observation_model.objects.bulk_create(observations.values(), batch_size=500)


def describe_signals_and_files(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    signals = apps.get_model("ingest", "Signal").objects.exclude(time=None).exclude(stream="")
    signals.exclude(kind__in=UNSLICED_KINDS).update(is_sliced=True)
    captured = apps.get_model("ingest", "Upload").objects.filter(pk=OuterRef("upload")).values("captured_at")
    apps.get_model("ingest", "SourceFile").objects.update(captured_at=Subquery(captured))


def restart_unfinished_readings(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """What they had stored so far is in a form that is no longer read."""
    Job = apps.get_model("ingest", "Job")
    Job.objects.filter(kind="stream", state__in=PENDING).exclude(upload=None).update(kind="ingest")
    divided = Job.objects.filter(kind__in=("read", "assemble"), state__in=PENDING)
    uploads = set(divided.values_list("cluster", "upload"))
    divided.delete()
    Job.objects.bulk_create(Job(kind="ingest", cluster_id=cluster, upload_id=upload) for cluster, upload in uploads)


class Migration(migrations.Migration):
    dependencies = [("ingest", "0009_reading_and_evaluating")]

    operations = [
        migrations.RunPython(step, migrations.RunPython.noop)
        for step in (add_observations, describe_signals_and_files, restart_unfinished_readings)
    ]
