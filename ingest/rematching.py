"""The job that matches all of a cluster's evidence, and rewrites what is derived from it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC
from functools import cache
from pathlib import Path

from django.db.models import Model

from ingest import models
from ingest.analysis.audit_table import audit_requests
from ingest.analysis.capture import split_file_id
from ingest.analysis.matching import MATCHED_FACTS, Material, find, gather
from ingest.analysis.report import versions
from ingest.analysis.years import year_shifts
from ingest.catalog import site_catalog
from ingest.changes import announce, findings_saved
from ingest.current_state import by_age, current_ids, mark_current
from ingest.finding_rows import save_findings
from ingest.jobs import Lease
from ingest.parsers.crashes import CRASH
from ingest.parsers.lines import etcd
from ingest.parsers.lines.apiserver import START
from ingest.parsers.lines.webhooks import FAILURE
from ingest.rows import cited_by, insert, load_coverage, load_facts, load_signals
from ingest.storage import local_path, open_texts
from patterns.findings import Finding
from patterns.releases import release_at
from patterns.signals import ORIGIN_FIELDS, Citation, Evidence


@dataclass(frozen=True)
class _Result:
    findings: list[Finding]
    versions: dict[str, str]
    year_shifts: dict[str, int]
    tables: dict[type[Model], list[Model]]


def rematch(lease: Lease) -> None:
    """Match outside any transaction, so that uploads never wait for it, and start over if the evidence has moved."""
    while True:
        cluster = models.Cluster.objects.get(pk=lease.job.cluster_id)
        unchanged = models.Cluster.objects.filter(pk=cluster.pk, evidence_version=cluster.evidence_version)
        uploads = list(cluster.uploads.filter(included=True))
        try:
            result = _match(cluster, uploads)
        except Exception:
            # An upload that is deleted or read again takes its files away from under us.
            if unchanged.exists():
                raise
            continue
        with lease.fence():
            if unchanged.update(versions=result.versions, year_shifts=result.year_shifts):
                _publish(cluster, uploads, result)
                return


def _match(cluster: models.Cluster, uploads: Sequence[models.Upload]) -> _Result:
    patterns = site_catalog().patterns
    audit_files = [local_path(str(upload.audit)) for upload in uploads if upload.audit]

    @cache
    def paths_in(upload_id: str) -> dict[int, str]:
        return dict(models.SourceFile.objects.filter(upload_id=upload_id, status="read").values_list("number", "path"))

    def path_of(file_id: str) -> str:
        upload_id, number = split_file_id(file_id)
        return paths_in(upload_id)[number]

    newest_first = by_age(uploads)
    facts = [
        located
        for kind in MATCHED_FACTS
        for located in load_facts(kind, uploads, current_ids(getattr(models, kind.__name__), newest_first))
    ]
    material = Material(load_signals(uploads, path_of), load_coverage(uploads), facts, audit_files, path_of)
    evidence = gather(material, patterns).evidence
    with open_texts() as texts:
        findings = find(evidence, patterns, texts.by_id)
    tables: dict[type[Model], list[Model]] = {
        models.Crash: list(_crashes(cluster, evidence)),
        models.WebhookFailure: list(_webhook_failures(cluster, evidence)),
        models.Occurrence: list(_occurrences(cluster, evidence)),
        models.AuditRollup: list(_audit_rollups(cluster, audit_files)) if audit_files else [],
    }
    shifts = {file_id: years for file_id, years in year_shifts(material.coverage).items() if years}
    return _Result(findings, versions(evidence), shifts, tables)


def _publish(cluster: models.Cluster, uploads: Sequence[models.Upload], result: _Result) -> None:
    for model, rows in result.tables.items():
        model._default_manager.filter(cluster=cluster).delete()
        insert(model, rows)
    save_findings(cluster, result.findings)
    mark_current(cluster, uploads)
    findings_saved.send(models.Cluster, cluster=cluster)
    announce(cluster.pk, "evidence")


def _crashes(cluster: models.Cluster, evidence: Evidence) -> Iterator[models.Crash]:
    for signal in evidence.signals(CRASH):
        yield models.Crash(
            cluster=cluster,
            time=signal.time,
            release=release_at(signal, evidence, "cilium" if "cilium" in signal.origin.component else "kubernetes"),
            frame_lines=[citation.line for citation in signal.field_citations["frames"]],
            **{name: signal.get(name) for name in (*ORIGIN_FIELDS, "fingerprint", "message", "function", "frames")},
            **cited_by(signal.citation),
        )


def _webhook_failures(cluster: models.Cluster, evidence: Evidence) -> Iterator[models.WebhookFailure]:
    for signal in evidence.signals(FAILURE):
        yield models.WebhookFailure(
            cluster=cluster,
            time=signal.time,
            count=signal.count,
            **{name: signal.get(name) for name in ("node", "webhook", "cause", "policy")},
            **cited_by(signal.citation),
        )


def _occurrences(cluster: models.Cluster, evidence: Evidence) -> Iterator[models.Occurrence]:
    for kind in (START, *etcd.PARSER.kinds):
        for signal in evidence.signals(kind):
            yield models.Occurrence(
                cluster=cluster,
                kind=kind,
                time=signal.time,
                node=signal.origin.node,
                count=signal.count,
                fields=signal.fields,
                **cited_by(signal.citation),
            )


def _audit_rollups(cluster: models.Cluster, audit_files: Sequence[Path]) -> Iterator[models.AuditRollup]:
    with audit_requests(audit_files) as database:
        rows = database.execute("""
            SELECT min((received, file_id, line)), server, node, coalesce(code, 0) AS status, count(*)
            FROM requests GROUP BY date_trunc('minute', received), server, node, status
        """).fetchall()
    for (time, file_id, line), server, node, code, count in rows:
        yield models.AuditRollup(
            cluster=cluster,
            time=time.replace(tzinfo=UTC),
            server=server,
            node=node,
            code=code,
            count=count,
            **cited_by(Citation("", line, "", file_id)),
        )
