"""Which kinds of evidence a cluster has, and how to collect the others."""

from dataclasses import dataclass
from datetime import datetime

from django.db.models import Count, Max, Min, Q

from ingest.models import Cluster, Coverage


@dataclass(frozen=True)
class SourceKind:
    label: str
    shows: str
    openshift_command: str
    # Empty for what only OpenShift has.
    kubernetes_command: str


_MUST_GATHER = "oc adm must-gather"

SOURCE_KINDS = {
    "log:kube-apiserver": SourceKind(
        "kube-apiserver logs",
        "crashes and webhook failures",
        _MUST_GATHER,
        "kubectl -n kube-system logs kube-apiserver-NODE --timestamps > kube-apiserver.log",
    ),
    "audit": SourceKind(
        "Audit logs",
        "who sent which requests, and how they ended",
        f"{_MUST_GATHER} -- /usr/bin/gather_audit_logs",
        "scp NODE:/var/log/kubernetes/audit/audit.log .",
    ),
    "pods": SourceKind("Pods", "restarts and crash loops", _MUST_GATHER, "kubectl get pods -A -o yaml > pods.yaml"),
    "events": SourceKind("Events", "warnings over time", _MUST_GATHER, "kubectl get events -A -o yaml > events.yaml"),
    "nodes": SourceKind("Nodes", "readiness and pressure", _MUST_GATHER, "kubectl get nodes -o yaml > nodes.yaml"),
    "clusteroperators": SourceKind("Cluster operators", "which operators are degraded", _MUST_GATHER, ""),
    "kubeapiservers": SourceKind("Static-pod operators", "revisions and rollouts", _MUST_GATHER, ""),
}


@dataclass(frozen=True)
class Source:
    name: str
    label: str
    shows: str
    command: str
    files: int
    nodes: int
    start: datetime | None
    end: datetime | None


def sources(cluster: Cluster) -> list[Source]:
    spans = (
        Coverage.objects.filter(upload__cluster=cluster, upload__included=True, source__in=SOURCE_KINDS)
        .values("source")
        .annotate(
            files=Count("id"),
            nodes=Count("node", distinct=True, filter=~Q(node="")),
            first=Min("start"),
            last=Max("end"),
        )
        .values_list("source", "files", "nodes", "first", "last")
    )
    collected = {name: figures for name, *figures in spans}
    is_openshift = "openshift" in cluster.versions
    return [
        Source(
            name,
            kind.label,
            kind.shows,
            kind.openshift_command if is_openshift else kind.kubernetes_command,
            *collected.get(name, (0, 0, None, None)),
        )
        for name, kind in SOURCE_KINDS.items()
        if is_openshift or kind.kubernetes_command or name in collected
    ]
