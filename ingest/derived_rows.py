"""The tables that screens read, worked out from a cluster's evidence. Only the hours that differ are written."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, timedelta
from typing import Any

import msgspec
from django.db.models import Model, Q

from ingest import models
from ingest.analysis.matching import Gathered
from ingest.parsers.crashes import CRASH
from ingest.parsers.lines import etcd
from ingest.parsers.lines.apiserver import START
from ingest.parsers.lines.webhooks import FAILURE
from ingest.rows import cited_by, insert_values
from patterns.releases import release_at
from patterns.signals import ORIGIN_FIELDS, Citation, Evidence

_UNDATED = "undated"
_HOURS_NAMED = 100

Row = dict[str, Any]


class DerivedRows:
    """Build it outside the transaction, and `save` it inside."""

    def __init__(self, gathered: Gathered) -> None:
        evidence = gathered.evidence
        self._tables: dict[type[Model], dict[str, list[Row]]] = {
            models.Crash: _by_hour(_crashes(evidence)),
            models.WebhookFailure: _by_hour(_webhook_failures(evidence)),
            models.Occurrence: _by_hour(_occurrences(evidence)),
            models.AuditRollup: _by_hour(_audit_rollups(gathered)),
        }
        self._digests = {
            model.__name__: {hour: _digest(rows) for hour, rows in hours.items()}
            for model, hours in self._tables.items()
        }

    def save(self, cluster: models.Cluster) -> None:
        written, _ = models.DerivedHours.objects.get_or_create(cluster=cluster)
        for model, hours in self._tables.items():
            before, now = written.digests.get(model.__name__), self._digests[model.__name__]
            changed = {hour for hour, _ in (before or {}).items() ^ now.items()}
            stale = model._default_manager.filter(cluster=cluster)
            if before is None or len(changed) > _HOURS_NAMED:
                stale.delete()
                changed = set(hours)
            elif changed:
                stale.filter(Q(*map(_during, changed), _connector=Q.OR)).delete()
            insert_values(
                model, (row for hour in hours if hour in changed for row in hours[hour]), cluster_id=cluster.pk
            )
        if written.digests != self._digests:
            written.digests = self._digests
            written.save()


def _by_hour(rows: Iterable[Row]) -> dict[str, list[Row]]:
    hours = defaultdict(list)
    for row in rows:
        hours[str(int(row["time"].timestamp() // 3600)) if row["time"] else _UNDATED].append(row)
    return hours


def _during(hour: str) -> Q:
    if hour == _UNDATED:
        return Q(time=None)
    start = datetime.fromtimestamp(int(hour) * 3600, UTC)
    return Q(time__gte=start, time__lt=start + timedelta(hours=1))


def _digest(rows: list[Row]) -> str:
    return hashlib.blake2b(msgspec.json.encode(rows), digest_size=8).hexdigest()


def _crashes(evidence: Evidence) -> Iterator[Row]:
    for signal in evidence.signals(CRASH):
        yield {
            "time": signal.time,
            "release": release_at(signal, evidence, "cilium" if "cilium" in signal.origin.component else "kubernetes"),
            "frame_lines": [citation.line for citation in signal.field_citations["frames"]],
            **{name: signal.get(name) for name in (*ORIGIN_FIELDS, "fingerprint", "message", "function", "frames")},
            **cited_by(signal.citation),
        }


def _webhook_failures(evidence: Evidence) -> Iterator[Row]:
    for signal in evidence.signals(FAILURE):
        yield {
            "time": signal.time,
            "count": signal.count,
            **{name: signal.get(name) for name in ("node", "webhook", "cause", "policy")},
            **cited_by(signal.citation),
        }


def _occurrences(evidence: Evidence) -> Iterator[Row]:
    for kind in (START, *etcd.PARSER.kinds):
        for signal in evidence.signals(kind):
            yield {
                "kind": kind,
                "time": signal.time,
                "node": signal.origin.node,
                "count": signal.count,
                "fields": signal.fields,
                **cited_by(signal.citation),
            }


def _audit_rollups(gathered: Gathered) -> Iterator[Row]:
    for rollup in gathered.audit.rollups if gathered.audit else ():
        yield {
            "time": rollup.time,
            "server": rollup.server,
            "node": rollup.node,
            "code": rollup.code,
            "count": rollup.requests,
            **cited_by(Citation("", rollup.line, "", rollup.file_id)),
        }
