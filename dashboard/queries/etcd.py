"""etcd's members, elections and disk."""

from dataclasses import dataclass
from datetime import datetime

from django.db.models import QuerySet

from dashboard.filters import NodeScope
from dashboard.queries.series import Histogram, histogram
from ingest.analysis.api import LEADER_ELECTED, QUOTA, SLOW_APPLY, SLOW_SYNC
from ingest.models import Cluster, EtcdAlarm, EtcdHealth, EtcdMember, EtcdStatus, Occurrence

SLOW_LABELS = {SLOW_SYNC: "Slow disk sync", SLOW_APPLY: "Slow apply"}


@dataclass(frozen=True)
class Member:
    """`quota` is None unless the member's status or log states it. Distributions differ, so it is never assumed."""

    id: str
    name: str
    endpoint: str
    role: str
    healthy: bool | None
    trouble: str
    status: EtcdStatus | None
    quota: int | None

    @property
    def percent_of_quota(self) -> float | None:
        return 100 * self.status.size / self.quota if self.status and self.quota else None


@dataclass(frozen=True)
class Election:
    """A term's leader, at the first time that any member logged it."""

    time: datetime | None
    term: int
    leader: str
    source: Occurrence


@dataclass(frozen=True)
class Slowness:
    node: str
    kind: str
    count: int
    worst_ms: int
    worst: Occurrence


def members(cluster: Cluster) -> list[Member]:
    listed = {item.member: item for item in EtcdMember.of(cluster)}
    statuses = {item.member: item for item in EtcdStatus.of(cluster)}
    health = {item.endpoint: item for item in EtcdHealth.of(cluster)}
    quotas = {item.node: item.fields["bytes"] for item in cluster.occurrences.filter(kind=QUOTA).order_by("time")}
    found = []
    for member_id in {**listed, **statuses}:
        member, status = listed.get(member_id), statuses.get(member_id)
        name = member.name if member else member_id
        endpoint = status.endpoint if status else listed[member_id].endpoint
        check = health.get(endpoint)
        role = "" if not status else "leader" if status.leader == member_id else "follower"
        found.append(
            Member(
                id=member_id,
                name=name,
                endpoint=endpoint,
                role="learner" if member and member.is_learner else role,
                healthy=check.healthy if check else None,
                trouble=(check and check.error) or (status and status.errors) or "",
                status=status,
                quota=(status and status.quota) or quotas.get(name) or quotas.get(""),
            )
        )
    return sorted(found, key=lambda member: member.name)


def alarms(cluster: Cluster) -> list[EtcdAlarm] | None:
    """None if they were not collected."""
    rows = list(EtcdAlarm.of(cluster))
    return [row for row in rows if row.alarm] if rows else None


def elections(cluster: Cluster, scope: NodeScope) -> list[Election]:
    names = dict(EtcdMember.of(cluster).values_list("member", "name"))
    terms: dict[tuple[int, str], Election] = {}
    for item in cluster.occurrences.filter(kind=LEADER_ELECTED).order_by("id"):
        term, leader = item.fields["term"], item.fields["leader"]
        terms.setdefault((term, leader), Election(item.time, term, names.get(leader, leader), item))
    return [election for election in terms.values() if scope.holds(election.time)]


def slow_operations(cluster: Cluster, scope: NodeScope) -> QuerySet[Occurrence]:
    return cluster.occurrences.filter(scope.during("time"), scope.equal("node"), kind__in=SLOW_LABELS)


def slowness(cluster: Cluster, scope: NodeScope) -> list[Slowness]:
    found: dict[tuple[str, str], Slowness] = {}
    for item in slow_operations(cluster, scope).iterator():
        before = found.get((item.node, item.kind))
        worst = before.worst if before and before.worst_ms >= item.fields["ms"] else item
        count = item.count + (before.count if before else 0)
        found[item.node, item.kind] = Slowness(item.node, SLOW_LABELS[item.kind], count, worst.fields["ms"], worst)
    return [found[key] for key in sorted(found)]


def over_time(cluster: Cluster, scope: NodeScope) -> Histogram | None:
    rows = slow_operations(cluster, scope).values_list("kind", "time", "count")
    return histogram(((SLOW_LABELS[kind], time, count) for kind, time, count in rows), scope)
