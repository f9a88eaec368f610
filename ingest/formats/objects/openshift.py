"""OpenShift's cluster version, cluster operators and static-pod operators."""

from ingest.formats.documents.view import View
from ingest.formats.facts import ClusterVersion, NodeRevision, Operator, OperatorCondition
from ingest.formats.logs.lines.releases import release
from ingest.formats.objects.conditions import listed_faults
from ingest.formats.objects.parsed import Parsed
from ingest.formats.output import Sighting, safe_text
from patterns.signals import Origin

DEGRADED = "operator.degraded"
KINDS = (DEGRADED,)

STATIC_POD_OPERATORS = {
    "KubeAPIServer": "kube-apiserver",
    "KubeControllerManager": "kube-controller-manager",
    "KubeScheduler": "kube-scheduler",
    "Etcd": "etcd",
}
# An operator's other conditions are notes to itself, and are often bad on a working cluster.
_OPERATOR_PROBLEMS = {("Available", False): "is unavailable", ("Degraded", True): "is degraded"}
_VERSION_PROBLEMS = {
    ("Failing", True): "cannot apply its release",
    ("ReleaseAccepted", False): "cannot load its release",
}


def read_cluster_version(view: View, parsed: Parsed) -> None:
    oldest_first = list(view.each("status.history"))[::-1]
    # An update counts from its completion. Until then some nodes still run the release before it.
    installed = [entry for entry in oldest_first if entry is oldest_first[0] or entry.name("state") == "Completed"]
    desired = view.name("status.desired.version")
    for entry in installed:
        since = entry.time("startedTime" if entry is oldest_first[0] else "completionTime")
        parsed.signal(
            release("openshift", entry.name("version")), Origin(), since, about=f"version: {entry.name('version')}"
        )
    if not installed:
        parsed.signal(release("openshift", desired), Origin(), None)
    parsed.status(view, listed_faults(view, _VERSION_PROBLEMS))
    parsed.known_as = (parsed.kind, view.name("spec.clusterID"))
    parsed.facts.append(
        ClusterVersion(
            **parsed.place("version"),
            cluster_uid=view.name("spec.clusterID"),
            version=installed[-1].name("version") if installed else desired,
            desired=desired,
            channel=view.name("spec.channel"),
        )
    )


def read_cluster_operator(view: View, parsed: Parsed) -> None:
    name = view.name("metadata.name")
    conditions = view.conditions()
    available, progressing, degraded = (
        conditions.get(kind, View(None)) for kind in ("Available", "Progressing", "Degraded")
    )
    versions = {entry.name("name"): entry.name("version") for entry in view.each("status.versions")}
    troubles = [(available, False), (degraded, True), (progressing, True)]
    telling = next((condition for condition, bad in troubles if condition.truth() is bad), None)
    if available or degraded:
        parsed.status(view, listed_faults(view, _OPERATOR_PROBLEMS))
    parsed.facts.append(
        Operator(
            **parsed.place(name, about=telling.long_message("message", "reason") if telling else ""),
            name=name,
            version=versions.get("operator", ""),
            available=available.truth(),
            progressing=progressing.truth(),
            degraded=degraded.truth(),
            since=(telling or available).time("lastTransitionTime"),
            message=telling.long_message("message", "reason") if telling else "",
        )
    )
    parsed.facts += [
        OperatorCondition(
            **parsed.place(name, kind),
            operator=name,
            type=kind,
            status=condition.name("status"),
            reason=condition.name("reason"),
            message=condition.message("message"),
            since=condition.time("lastTransitionTime"),
        )
        for kind, condition in conditions.items()
    ]
    if degraded.truth():
        sighting = Sighting(DEGRADED, {"operator": name, "reason": degraded.name("reason")})
        parsed.signal(
            sighting, Origin(), degraded.time("lastTransitionTime"), about=degraded.long_message("message", "reason")
        )
    if name == "kube-apiserver":
        # The operator does not say since when it has run this release, but it has at least since its last rollout.
        parsed.signal(release("kubernetes", versions.get(name, "")), Origin(), progressing.time("lastTransitionTime"))


def read_static_pod_operator(view: View, parsed: Parsed) -> None:
    operand = STATIC_POD_OPERATORS[parsed.kind]
    for status in view.each("status.nodeStatuses"):
        errors = status.raw("lastFailedRevisionErrors") or []
        parsed.facts.append(
            NodeRevision(
                **parsed.place(operand, status.name("nodeName"), about=f"nodeName: {status.name('nodeName')}"),
                operand=operand,
                node=status.name("nodeName"),
                current=status.number("currentRevision"),
                target=status.number("targetRevision"),
                latest=view.number("status.latestAvailableRevision"),
                failed=status.number("lastFailedRevision"),
                failed_reason=status.name("lastFailedReason"),
                failed_message=safe_text("\n".join(map(str, errors if isinstance(errors, list) else [errors])), 4000),
                failed_time=status.time("lastFailedTime"),
            )
        )
