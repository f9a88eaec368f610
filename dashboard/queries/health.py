"""The state of a cluster at its latest capture, by part of the control plane."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from django.db.models import Case, F, Q, QuerySet, Sum, When
from django.template.defaultfilters import pluralize

from dashboard.queries import etcd
from dashboard.queries.diagnosis import diagnosis_of
from dashboard.queries.findings import open_findings
from dashboard.queries.rollouts import Operand
from ingest.analysis.api import CANCELLED, CRASH_LOOP, SLOW_SYNC, Diagnosis, Fault
from ingest.models import Cluster, Container, Node, ObjectStatus, Operator
from patterns.wording import shortened, spoken_list

# Worst first. "good" needs an operator or a container that says so: silence in a log is not health.
Tone = Literal["bad", "warn", "info", "good", "unknown"]
_LABELS: dict[Tone, str] = {
    "bad": "Failing",
    "warn": "Has warnings",
    "info": "Updating",
    "good": "Healthy",
    "unknown": "Not collected",
}
_NEARLY_FULL_PERCENT = 80

Note = tuple[Tone, str]


@dataclass(frozen=True)
class Area:
    name: str
    label: str
    screen: str
    operators: str
    components: str


_AREAS = (
    Area("kube-apiserver", "kube-apiserver", "timeline", "kube-apiserver", "kube-apiserver"),
    Area("etcd", "etcd", "etcd", "etcd", "etcd"),
    Area(
        "controller-manager",
        "Controller manager",
        "crashes",
        "kube-controller-manager",
        "kube-controller-manager|.*master-controllers",
    ),
    Area("scheduler", "Scheduler", "crashes", "kube-scheduler", "kube-scheduler"),
    Area("operators", "Operators", "overview", ".*", ""),
    Area(
        "networking",
        "Networking",
        "events",
        "network|dns|ingress",
        "cilium-agent|cilium-operator|ovnkube-controller|sdn|kube-proxy|coredns|calico-node",
    ),
    Area("nodes", "Nodes", "overview", "", ""),
)


@dataclass(frozen=True)
class Tile:
    area: str
    label: str
    screen: str
    tone: Tone
    state: str
    notes: list[str]


def tiles(cluster: Cluster, operands: Sequence[Operand], diagnosis: Diagnosis | None = None) -> list[Tile]:
    broken = (diagnosis or diagnosis_of(cluster)).broken
    all_operators = list(Operator.of(cluster))
    containers = list(Container.of(cluster).exclude(state="terminated", exit_code=0).defer("exit_message"))
    crashes = list(cluster.crashes.values_list("component", flat=True))
    findings = [row.detail for row in open_findings(cluster)]
    special = {
        "kube-apiserver": list(_webhook_notes(cluster)),
        "etcd": list(_etcd_notes(cluster)),
        "nodes": list(_node_notes(cluster)),
    }
    found = []
    for area in _AREAS:
        ours = re.compile(area.components or "(?!)").fullmatch
        crashed = sum(1 for component in crashes if ours(component))
        notes: list[Note] = [
            *(
                ("warn" if item.verdict == "possible" else "bad", f"{item.title} ({item.verdict})")
                for item in findings
                if item.area == area.name
            ),
            *(("bad", shortened(text, 120)) for text in broken.get(area.name, ())),
            *_operator_notes([item for item in all_operators if re.fullmatch(area.operators, item.name)], area),
            *_container_notes([item for item in containers if ours(item.name)]),
            *(note for operand in operands if ours(operand.name) for note in _rollout_notes(operand)),
            *special.get(area.name, ()),
        ]
        if crashed:
            notes.append(("warn", f"{crashed:,} crash{pluralize(crashed, 'es')} in its logs"))
        notes.sort(key=lambda note: list(_LABELS).index(note[0]))
        tone = notes[0][0] if notes else "unknown"
        # "3 of 3 ready" beside a failure would read as a denial of it.
        notes = [note for note in notes if note[0] != "good" or tone != "bad"]
        screen = "identities" if area.name == "networking" and "cilium" in cluster.versions else area.screen
        found.append(
            Tile(area.name, area.label, screen, tone, _LABELS[tone], list(dict.fromkeys(text for _, text in notes)))
        )
    return found


def _operator_notes(found: Sequence[Operator], area: Area) -> Iterator[Note]:
    troubles: list[tuple[Tone, str, list[str]]] = [
        ("bad", "unavailable", [item.name for item in found if item.available is False]),
        # What a degraded operator runs still works, or it would be unavailable.
        ("bad" if area.name == "operators" else "warn", "degraded", [item.name for item in found if item.degraded]),
        ("info", "progressing", [item.name for item in found if item.progressing]),
        ("good", "available", [item.name for item in found if item.available]),
    ]
    for tone, state, names in troubles:
        if names:
            named = "" if tone == "good" else f": {spoken_list(sorted(names))}"
            yield (
                tone,
                f"Operator {state}" if len(found) == 1 else f"{len(names)} of {len(found)} operators {state}{named}",
            )


def _container_notes(found: Sequence[Container]) -> Iterator[Note]:
    if looping := sum(item.reason == CRASH_LOOP for item in found):
        yield "bad", f"{looping} in a crash loop"
    if found:
        ready = sum(item.ready for item in found)
        yield "good" if ready == len(found) else "warn" if ready else "bad", f"{ready} of {len(found)} ready"


def _node_notes(cluster: Cluster) -> Iterator[Note]:
    if states := list(Node.of(cluster).exclude(ready=None).values_list("ready", flat=True)):
        yield "good" if all(states) else "bad", f"{sum(map(bool, states))} of {len(states)} ready"


def _rollout_notes(operand: Operand) -> Iterator[Note]:
    if any(node.is_stuck or node.revision.is_failing for node in operand.nodes):
        yield "bad", f"Revision {operand.latest} is stuck"
    elif any(node.revision.current < operand.latest for node in operand.nodes):
        yield "info", f"Rolling out revision {operand.latest}"


def _webhook_notes(cluster: Cluster) -> Iterator[Note]:
    if calls := cluster.webhook_failures.exclude(cause=CANCELLED).aggregate(calls=Sum("count"))["calls"]:
        yield "warn", f"{calls:,} failed webhook call{pluralize(calls)}"


def _etcd_notes(cluster: Cluster) -> Iterator[Note]:
    members = etcd.members(cluster)
    yield from (("bad", f"{alarm.alarm} alarm") for alarm in etcd.alarms(cluster) or ())
    if checked := [member.healthy for member in members if member.healthy is not None]:
        yield "good" if all(checked) else "bad", f"{sum(checked)} of {len(checked)} members healthy"
    if (fullest := max((member.percent_of_quota or 0 for member in members), default=0)) >= _NEARLY_FULL_PERCENT:
        yield "warn", f"{fullest:.0f}% of its quota used"
    if syncs := cluster.occurrences.filter(kind=SLOW_SYNC).aggregate(syncs=Sum("count"))["syncs"]:
        yield "warn", f"{syncs:,} slow disk sync{pluralize(syncs)}"


def operators(cluster: Cluster) -> QuerySet[Operator]:
    concern = Case(
        When(available=False, then=0), When(degraded=True, then=1), When(progressing=True, then=2), default=3
    )
    return Operator.of(cluster).annotate(concern=concern)


def with_faults(cluster: Cluster, nodes: Iterable[Node]) -> list[tuple[Node, list[Fault]]]:
    nodes = list(nodes)
    statuses = ObjectStatus.of(cluster).filter(kind="Node", name__in=[node.name for node in nodes])
    faults = dict(statuses.values_list("name", "faults"))
    return [(node, faults.get(node.name, [])) for node in nodes]


def restarted(cluster: Cluster) -> QuerySet[Container]:
    """Containers that have restarted. `concern` sorts crash loops first, and then by the most restarts."""
    concern = Case(When(reason=CRASH_LOOP, then=-(10**9)), default=0) - F("restarts")
    return Container.of(cluster).filter(Q(restarts__gt=0) | Q(reason=CRASH_LOOP)).annotate(concern=concern)
