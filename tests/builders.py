"""Small inputs in the producers' formats."""

import io
import json
import tarfile
import zipfile
from pathlib import Path

import ryaml

SAMPLES = Path(__file__).parents[1] / "ingest/samples"
RECORDED_CRASH = SAMPLES / "audit-crash.tar.xz"
STAGED_MUST_GATHER = SAMPLES / "cert-race.tar.gz"

AUDIT_STACK = """\
fatal error: concurrent map iteration and map write

goroutine 811 [running]:
encoding/json.mapEncoder.encode({0xc000a1}, 0xc000b2)
\t/usr/local/go/src/encoding/json/encode.go:797 +0x33e
k8s.io/kubernetes/vendor/k8s.io/apiserver/plugin/pkg/audit/log.(*backend).logEvent(0xc000c3, 0xc000d4)
\tvendor/k8s.io/apiserver/plugin/pkg/audit/log/backend.go:76 +0x73
"""


def klog(clock, message, level="I", day="0312", caller="server.go"):
    return f"{level}{day} {clock}       1 {caller}:10] {message}\n"


def webhook_error(name="tag.example.com", cause="context deadline exceeded"):
    return f'failed calling webhook "{name}": failed to call webhook: Post "https://tag.svc/?timeout=10s": {cause}'


def webhook_warning(clock, name="tag.example.com", cause="context deadline exceeded", policy="open", day="0312"):
    message = f"Failed calling webhook, failing {policy} {name}: {webhook_error(name, cause)}"
    return klog(clock, message, "W", day, "dispatcher.go")


def webhook_echo(clock, name="tag.example.com", cause="context deadline exceeded", day="0312"):
    return klog(clock, webhook_error(name, cause), "E", day, "dispatcher.go")


def audit_event(audit_id="a", time="2024-03-12T09:14:00", user="alice", verb="get", code=200, **extra):
    stamp = time if "." in time else f"{time}.000000"
    return {
        "kind": "Event",
        "apiVersion": "audit.k8s.io/v1",
        "level": "Metadata",
        "auditID": str(audit_id),
        "stage": "ResponseComplete",
        "requestURI": "/api/v1/namespaces/shop/pods",
        "verb": verb,
        "user": {"username": user},
        "objectRef": {"resource": "pods", "namespace": "shop"},
        "responseStatus": {"code": code},
        "requestReceivedTimestamp": f"{stamp}Z",
        "stageTimestamp": f"{stamp}Z",
        **extra,
    }


def json_lines(*records):
    return "".join(json.dumps(record, separators=(",", ":")) + "\n" for record in records)


def pod(name="web", namespace="shop", node="node-1", restarts=0, waiting="", phase="Running", version="1", **status):
    container = {
        "name": "app",
        "restartCount": restarts,
        "ready": not waiting,
        "state": {"waiting": {"reason": waiting}} if waiting else {"running": {"startedAt": "2024-03-12T09:00:00Z"}},
        "lastState": {"terminated": {"exitCode": 2, "finishedAt": "2024-03-12T08:59:00Z"}} if restarts else {},
    }
    return {
        "apiVersion": "v1",
        "kind": "Pod",
        "metadata": {"name": name, "namespace": namespace, "uid": f"{namespace}-{name}", "resourceVersion": version},
        "spec": {"nodeName": node},
        "status": {"phase": phase, "containerStatuses": [container], **status},
    }


def event(uid="e1", count=1, reason="BackOff", message="Back-off restarting", **extra):
    return {
        "apiVersion": "v1",
        "kind": "Event",
        "metadata": {"name": f"web.{uid}", "namespace": "shop", "uid": uid},
        "involvedObject": {"kind": "Pod", "name": "web", "namespace": "shop"},
        "type": "Warning",
        "reason": reason,
        "message": message,
        "count": count,
        "lastTimestamp": "2024-03-12T09:10:00Z",
        **extra,
    }


def yaml_list(*items):
    return ryaml.dumps({"apiVersion": "v1", "items": list(items), "kind": "List"})


def as_bytes(content):
    return content.encode() if isinstance(content, str) else content


def tar_of(files, compression=""):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode=f"w:{compression}") as archive:
        for name, content in files.items():
            info = tarfile.TarInfo(name)
            info.size = len(as_bytes(content))
            archive.addfile(info, io.BytesIO(as_bytes(content)))
    return buffer.getvalue()


def zip_of(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def files_in(archive):
    with tarfile.open(archive) as tar:
        return {member.name: tar.extractfile(member).read() for member in tar if member.isfile()}


def alert(alertname="KubeAPIDown", start="2024-03-12T09:15:00Z", end=None, **labels):
    return {
        "status": "resolved" if end else "firing",
        "labels": {"alertname": alertname, "cluster": "prod", **labels},
        "annotations": {"summary": f"{alertname} summary"},
        "startsAt": start,
        "endsAt": end or "0001-01-01T00:00:00Z",
    }
