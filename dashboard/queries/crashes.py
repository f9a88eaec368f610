"""Crash loops and crash groups."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from django.db.models import Q, QuerySet

from dashboard.filters import Scope
from dashboard.queries.health import restarted
from ingest.analysis.api import CRASH_LOOP
from ingest.models import Cluster, Container, Crash, SourceFile
from ingest.store.api import open_texts

_LAST_LINES = 6
_EXIT_MEANINGS = {2: "often a Go panic", 134: "SIGABRT", 137: "SIGKILL", 139: "SIGSEGV", 143: "SIGTERM"}


@dataclass(frozen=True)
class Ending:
    """A container with its last words: the end of its previous log, or else its termination message."""

    container: Container
    meaning: str
    last_words: str
    log: SourceFile | None


@dataclass(frozen=True)
class CrashGroup:
    fingerprint: str
    count: int
    first: datetime | None
    last: datetime | None
    nodes: list[str]
    versions: list[str]
    other_clusters: list[Cluster]
    latest: Crash

    @property
    def stack(self) -> list[tuple[str, int]]:
        return list(zip(self.latest.frames, self.latest.frame_lines, strict=True))


def crash_loops(cluster: Cluster, scope: Scope) -> QuerySet[Container]:
    return restarted(cluster).filter(scope.equal("node", "namespace"), reason=CRASH_LOOP)


def restarts(cluster: Cluster, scope: Scope) -> QuerySet[Container]:
    return (
        restarted(cluster)
        .filter(scope.during("exit_time"), scope.equal("node", "namespace"))
        .exclude(reason=CRASH_LOOP)
    )


def endings(containers: Sequence[Container]) -> list[Ending]:
    logs = SourceFile.objects.filter(
        Q(path__endswith="previous.log") | Q(path__endswith="previous.insecure.log") | Q(path__endswith="-prev.log"),
        upload__in={container.upload_id for container in containers},
        pod__in={container.pod for container in containers},
        status="read",
    ).select_related("upload")
    previous = {(log.upload_id, log.namespace, log.pod, log.component): log for log in logs}
    found = []
    with open_texts() as texts:
        for item in containers:
            log = previous.get((item.upload_id, item.namespace, item.pod, item.name))
            lines = (
                texts.of(log).lines(max(log.lines - _LAST_LINES + 1, 1), _LAST_LINES)
                if log
                else item.exit_message.splitlines()
            )
            words = "\n".join(line[:600] for line in lines[-_LAST_LINES:])
            found.append(Ending(item, _EXIT_MEANINGS.get(item.exit_code or 0, ""), words, log))
    return found


def crash_groups(cluster: Cluster, scope: Scope, among: QuerySet[Cluster] | None = None) -> list[CrashGroup]:
    """`among` are the clusters that may be named as having the same crash."""
    groups: dict[str, list[Crash]] = defaultdict(list)
    for crash in cluster.crashes.filter(scope.during("time"), scope.equal("node", "namespace")).order_by("id"):
        groups[crash.fingerprint].append(crash)
    elsewhere: dict[str, dict[int, Cluster]] = defaultdict(dict)
    others = Crash.objects.filter(fingerprint__in=groups).exclude(cluster=cluster).select_related("cluster")
    for crash in (others if among is None else others.filter(cluster__in=among)).only("fingerprint", "cluster__name"):
        elsewhere[crash.fingerprint][crash.cluster_id] = crash.cluster
    return [
        CrashGroup(
            fingerprint=fingerprint,
            count=len(crashes),
            first=min((crash.time for crash in crashes if crash.time), default=None),
            last=max((crash.time for crash in crashes if crash.time), default=None),
            nodes=sorted({crash.node for crash in crashes} - {""}),
            versions=sorted({crash.release for crash in crashes} - {""}),
            other_clusters=sorted(elsewhere[fingerprint].values(), key=str),
            latest=crashes[-1],
        )
        for fingerprint, crashes in groups.items()
    ]
