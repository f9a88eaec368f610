"""Compares Cilium's identities with the endpoints that use them. The two lists may come from different uploads."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import datetime
from typing import TypeVar

from ingest.analysis.captures.capture import file_id
from ingest.formats.facts import Endpoint, Fact, Identity, IdentityClaim, IdentitySample
from ingest.formats.identities import ALLOCATED, IDENTITY_LIMIT
from ingest.formats.logs.lines.cilium import CLEANED, CLEANUP_FAILED, RECREATED
from ingest.formats.output import Fields
from patterns.signals import CURRENT, Citation, Coverage, Signal

ORPHANED_IDENTITY = "cilium.orphaned_identity"
ORPHANED_KEY = "cilium.orphaned_key"
KEY_IN_USE = "cilium.key_in_use"
CENSUS = "cilium.census"
GROWTH = "cilium.identity_growth"
NEAR_LIMIT = "cilium.near_limit"
LABEL_SPREAD = "cilium.label_spread"
KINDS = (ORPHANED_IDENTITY, ORPHANED_KEY, KEY_IN_USE, CENSUS, GROWTH, NEAR_LIMIT, LABEL_SPREAD)

FACTS = (Identity, IdentityClaim, Endpoint, IdentitySample)

_NEAR_LIMIT_PERCENT = 90
_LABELS_NAMED = 3
# Policy depends on these, so however many values they have, they cannot be left out of identities.
_ESSENTIAL_LABELS = ("io.kubernetes.pod.namespace", "io.cilium.k8s.policy.", "kubernetes.io/metadata.name")

FactT = TypeVar("FactT", bound=Fact)


class Users:
    """Which identities the endpoints use, and on which nodes."""

    def __init__(self, endpoints: Iterable[tuple[int, str]]) -> None:
        self._nodes: dict[int, set[str]] = defaultdict(set)
        for number, node_ip in endpoints:
            self._nodes[number].add(node_ip)

    def use(self, number: int, node_ip: str = "") -> bool:
        nodes = self._nodes.get(number, set())
        return bool(nodes) and (not node_ip or node_ip in nodes or "" in nodes)


class IdentityUsage:
    def __init__(self, facts: Sequence[tuple[str, Fact]], path_of: Callable[[str], str]) -> None:
        self._facts, self._path_of = facts, path_of
        self._identities, self._claims = self._all(Identity), self._all(IdentityClaim)
        self._endpoints = self._all(Endpoint)
        self._users = Users((endpoint.identity, endpoint.node_ip) for _, endpoint in self._endpoints)

    def coverage(self) -> Iterator[Coverage]:
        """Without the endpoints, nothing can be called unused."""
        for source, listed in (("identity-users", self._identities), ("key-users", self._claims)):
            if listed and self._endpoints:
                yield Coverage(source=source, start=None, end=None, file_id=self._cite(*listed[0]).file_id)

    def signals(self, logged: Sequence[Signal]) -> list[Signal]:
        found = [*self._growth(), *self._crowding()]
        if not self._endpoints:
            return found
        orphans = [(capture, item) for capture, item in self._identities if not self._users.use(item.number)]
        found += [self._signal(ORPHANED_IDENTITY, capture, item, _described(item)) for capture, item in orphans]
        recreated = {signal.get("labels") for signal in logged if signal.kind == RECREATED}
        for capture, claim in self._claims:
            in_use = self._users.use(claim.number, claim.node_ip)
            if not in_use or claim.labels in recreated:
                fields = {**_described(claim), "node_ip": claim.node_ip}
                found.append(self._signal(KEY_IN_USE if in_use else ORPHANED_KEY, capture, claim, fields))
        if self._identities:
            census: Fields = {
                "identities": len(self._identities),
                "endpoints": len(self._endpoints),
                "orphans": len(orphans),
                "percent_of_limit": round(100 * len(self._identities) / IDENTITY_LIMIT, 2),
            }
            found.append(self._signal(CENSUS, *(orphans or self._identities)[0], census))
        return found

    def _crowding(self) -> Iterator[Signal]:
        """How full the range of identities is, and which labels take the most values."""
        count = len(self._identities)
        # A mesh lists other clusters' identities too, and those are numbered above this cluster's range.
        own = sum(item.number < ALLOCATED.start + IDENTITY_LIMIT for _, item in self._identities)
        if (percent := 100 * own // IDENTITY_LIMIT) >= _NEAR_LIMIT_PERCENT:
            yield self._signal(NEAR_LIMIT, *self._identities[0], {"identities": own, "percent": percent, **CURRENT})
        values: dict[str, set[str]] = defaultdict(set)
        carriers: dict[str, tuple[str, Identity]] = {}
        for located in self._identities:
            for label in located[1].labels.split(";"):
                name, _, value = label.partition("=")
                values[name].add(value)
                carriers.setdefault(name, located)
        optional = [name for name in values if not any(part in name for part in _ESSENTIAL_LABELS)]
        for name in sorted(optional, key=lambda name: (-len(values[name]), name))[:_LABELS_NAMED]:
            spread = len(values[name])
            fields: Fields = {"label": name, "values": spread, "identities": count, "percent": 100 * spread // count}
            yield self._signal(LABEL_SPREAD, *carriers[name], fields)

    def _growth(self) -> Iterator[Signal]:
        series: dict[str, list[tuple[datetime, str, IdentitySample]]] = defaultdict(list)
        for capture, sample in self._all(IdentitySample):
            if sample.time:
                series[sample.series].append((sample.time, capture, sample))
        ends = [(min(points, key=lambda p: p[0]), max(points, key=lambda p: p[0])) for points in series.values()]
        if grown := [(first, last) for first, last in ends if last[2].count > first[2].count]:
            (start, _, first), (end, capture, last) = max(grown, key=lambda pair: pair[1][2].count)
            fields: Fields = {"first": first.count, "last": last.count}
            yield Signal(kind=GROWTH, time=start, end=end, citation=self._cite(capture, last), fields=fields)

    def _all(self, kind: type[FactT]) -> list[tuple[str, FactT]]:
        return [(capture, fact) for capture, fact in self._facts if isinstance(fact, kind)]

    def _signal(self, kind: str, capture: str, fact: Fact, fields: Fields) -> Signal:
        return Signal(kind=kind, time=None, end=None, citation=self._cite(capture, fact), fields=fields)

    def _cite(self, capture: str, fact: Fact) -> Citation:
        source = file_id(capture, fact.file)
        return Citation(self._path_of(source), fact.line, "", source)


def _described(item: Identity | IdentityClaim) -> Fields:
    return {"identity": str(item.number), "labels": item.labels, "pod_namespace": item.namespace}


def without_failed_cleanups(signals: Sequence[Signal]) -> list[Signal]:
    """An agent logs that it is cleaning a key up before it knows whether it can."""
    failed = {(signal.origin, signal.get("labels")) for signal in signals if signal.kind == CLEANUP_FAILED}
    return [item for item in signals if item.kind != CLEANED or (item.origin, item.get("labels")) not in failed]
