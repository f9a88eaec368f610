"""Static-pod rollouts: where each node stands, why each revision began, and what went wrong."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from itertools import groupby

from django.db.models import QuerySet

from dashboard.filters import NodeScope
from ingest.analysis.api import OPERANDS, is_overdue
from ingest.analysis.api import STUCK_AFTER as STUCK_AFTER
from ingest.models import Cluster, Event, Installer, NodeRevision, SourceFile

_TRIGGER = re.compile(r'new revision (?P<revision>\d+) triggered by "(?P<why>.*)"', re.DOTALL)
_STEP = re.compile(r'Updat(?:ing|ed) node "(?P<node>[^"]+)" from revision \d+ to (?P<revision>\d+)')
_BEGAN, _ENDED = "NodeTargetRevisionChanged", "NodeCurrentRevisionChanged"
_REASONS = ("RevisionTriggered", "StartingNewRevision", _BEGAN, _ENDED)
_COMPLAINT = re.compile(r"^[WE]\d{4} [\d:.]+ +\d+ \S+\] (.*)$", re.MULTILINE)


@dataclass
class Step:
    """One node's move to a revision."""

    node: str
    source: Event
    began: datetime | None = None
    ended: datetime | None = None
    is_overtaken: bool = False


@dataclass
class Revision:
    operand: str
    number: int
    source: Event
    began: datetime | None
    why: str = ""
    steps: list[Step] = field(default_factory=list)


@dataclass(frozen=True)
class NodeState:
    revision: NodeRevision
    updating_since: datetime | None
    is_stuck: bool


@dataclass(frozen=True)
class Operand:
    name: str
    latest: int
    nodes: list[NodeState]


@dataclass(frozen=True)
class Failure:
    """`complaint` is the warning that the installer repeated most, which usually says more than its last line."""

    installer: Installer
    recovered: bool | None
    complaint: str
    repeats: int
    log: SourceFile | None


def revisions(cluster: Cluster) -> list[Revision]:
    found: dict[tuple[str, int], Revision] = {}
    steps: dict[tuple[str, int, str], Step] = {}
    latest_steps: dict[tuple[str, str], Step] = {}
    for event in Event.of(cluster).filter(reason__in=_REASONS).order_by("first_time", "id"):
        operand = OPERANDS.get(event.namespace.removesuffix("-operator"))
        if not (operand and (match := _TRIGGER.match(event.message) or _STEP.match(event.message))):
            continue
        key = (operand, int(match["revision"]))
        revision = found.setdefault(key, Revision(*key, event, event.first_time))
        if match.re is _TRIGGER:
            revision.why = revision.why or match["why"].replace('\\"', '"')
            continue
        if not (step := steps.get((*key, match["node"]))):
            revision.steps.append(step := steps.setdefault((*key, match["node"]), Step(match["node"], event)))
        if (earlier := latest_steps.setdefault((operand, step.node), step)) is not step and not earlier.ended:
            # The node went straight on to this revision, so its wait began with the earlier one.
            earlier.is_overtaken, step.began = True, step.began or earlier.began
        latest_steps[operand, step.node] = step
        if event.reason == _BEGAN:
            step.began = step.began or event.first_time
        else:
            step.ended = step.ended or event.first_time
    return list(found.values())


def revisions_in(history: Sequence[Revision], scope: NodeScope) -> list[Revision]:
    def fits(revision: Revision) -> bool:
        times = [revision.began, *(time for step in revision.steps for time in (step.began, step.ended) if time)]
        return any(map(scope.holds, times)) and (
            not scope.node or any(step.node == scope.node for step in revision.steps)
        )

    return list(filter(fits, history))


def operands(cluster: Cluster, history: Sequence[Revision]) -> list[Operand]:
    began = {(item.operand, item.number, step.node): step.began for item in history for step in item.steps}
    for installer in Installer.of(cluster).order_by("started").defer("message"):
        key = (installer.operand, installer.revision, installer.node)
        began[key] = began.get(key) or installer.started

    def state(row: NodeRevision) -> NodeState:
        since = began.get((row.operand, row.target, row.node)) if row.is_updating else None
        # A capture is judged at its own time.
        now = row.upload.as_of
        return NodeState(row, since, bool(since and now and is_overdue(since, now)))

    rows = NodeRevision.of(cluster).select_related("upload").order_by("operand", "node")
    groups = [list(group) for _, group in groupby(rows, lambda row: row.operand)]
    return [Operand(group[0].operand, group[0].latest, [*map(state, group)]) for group in groups]


def failed_installers(cluster: Cluster, scope: NodeScope) -> QuerySet[Installer]:
    return Installer.of(cluster).filter(scope.during("started"), scope.equal("node"), phase="Failed")


def explain(cluster: Cluster, installers: Sequence[Installer]) -> list[Failure]:
    current = {(row.operand, row.node): row.current for row in NodeRevision.of(cluster)}
    logs: dict[tuple[object, str, str], SourceFile | None] = defaultdict(lambda: None)
    named = SourceFile.objects.filter(upload__cluster=cluster, pod__in=[item.pod for item in installers], status="read")
    logs.update(((log.upload_id, log.namespace, log.pod), log) for log in named.defer("blocks"))
    failures = []
    for item in installers:
        [(complaint, repeats)] = Counter(_COMPLAINT.findall(item.message)).most_common(1) or [("", 0)]
        reached = current.get((item.operand, item.node))
        recovered = None if reached is None else reached >= item.revision
        failures.append(Failure(item, recovered, complaint, repeats, logs[item.upload_id, item.namespace, item.pod]))
    return failures
