"""The tables that screens read, worked out from a cluster's merged evidence."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime

from django.db.models import Model, Q

from ingest import models
from ingest.analysis.detectors.audit import Rollup
from ingest.formats.logs.crashes import CRASH
from ingest.formats.logs.lines import etcd
from ingest.formats.logs.lines.apiserver import START
from ingest.formats.logs.lines.webhooks import FAILURE
from ingest.store.inserting import Row
from ingest.store.saving import cited_by
from patterns.releases import release_at
from patterns.signals import ORIGIN_FIELDS, Citation, Evidence, Signal

# For each table: which of a cluster's rows to replace, and the rows that replace them.
Replacement = dict[type[Model], tuple[Q, list[Row]]]


def rows_of_period(start: datetime, end: datetime, signals: Sequence[Signal], rollups: Iterable[Rollup]) -> Replacement:
    during = Q(time__gte=start, time__lt=end)
    occurrences = [_occurrence(signal) for signal in signals if signal.kind in etcd.PARSER.kinds]
    return {
        models.WebhookFailure: (during, [_webhook_failure(signal) for signal in signals if signal.kind == FAILURE]),
        models.Occurrence: (during & Q(kind__in=etcd.PARSER.kinds), occurrences),
        models.AuditRollup: (during, list(map(_audit_rollup, rollups))),
    }


def rows_of_no_period(evidence: Evidence) -> Replacement:
    """Crashes and starts, which depend on evidence from other times, and whatever has no time."""

    def undated(*kinds: str) -> Iterator[Signal]:
        return (signal for kind in kinds for signal in evidence.signals(kind) if signal.time is None)

    occurrences = [*evidence.signals(START), *undated(*etcd.PARSER.kinds)]
    return {
        models.Crash: (Q(), [_crash(signal, evidence) for signal in evidence.signals(CRASH)]),
        models.WebhookFailure: (Q(time=None), list(map(_webhook_failure, undated(FAILURE)))),
        models.Occurrence: (Q(kind=START) | Q(time=None), list(map(_occurrence, occurrences))),
    }


def _crash(signal: Signal, evidence: Evidence) -> Row:
    return {
        "time": signal.time,
        "release": release_at(signal, evidence, "cilium" if "cilium" in signal.origin.component else "kubernetes"),
        "frame_lines": [citation.line for citation in signal.field_citations["frames"]],
        **{name: signal.get(name) for name in (*ORIGIN_FIELDS, "fingerprint", "message", "function", "frames")},
        **cited_by(signal.citation),
    }


def _webhook_failure(signal: Signal) -> Row:
    return {
        "time": signal.time,
        "count": signal.count,
        **{name: signal.get(name) for name in ("node", "webhook", "cause", "policy")},
        **cited_by(signal.citation),
    }


def _occurrence(signal: Signal) -> Row:
    return {
        "kind": signal.kind,
        "time": signal.time,
        "node": signal.origin.node,
        "count": signal.count,
        "fields": signal.fields,
        **cited_by(signal.citation),
    }


def _audit_rollup(rollup: Rollup) -> Row:
    return {
        "time": rollup.time,
        "server": rollup.server,
        "node": rollup.node,
        "code": rollup.code,
        "count": rollup.requests,
        **cited_by(Citation("", rollup.line, "", rollup.file_id)),
    }
