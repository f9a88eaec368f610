"""The job that matches a cluster's evidence, and brings what is derived from it up to date."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from cachetools import LRUCache

from ingest import models
from ingest.analysis.audit_digest import AuditDigest
from ingest.analysis.diagnosis.answer import Diagnosis
from ingest.analysis.matching import MATCHED_FACTS, Material, evaluate, gather
from ingest.analysis.report import versions
from ingest.analysis.years import year_shifts
from ingest.catalog import site_catalog
from ingest.changes import announce, findings_saved
from ingest.current_state import current_facts, mark_current
from ingest.derived_rows import DerivedRows
from ingest.diagnosis_rows import load_inputs, save_diagnosis
from ingest.finding_rows import save_findings
from ingest.jobs import Lease
from ingest.rows import load_coverage, load_signals
from ingest.storage import local_path, open_texts
from patterns.findings import Finding
from patterns.signals import Coverage, Signal

_ROWS_REMEMBERED = 300_000


@dataclass(frozen=True)
class _Loaded:
    """A cluster's evidence by the names of its files, which change with their content. So it cannot go stale."""

    by_pack: dict[str, tuple[list[Signal], list[Coverage]]] = field(default_factory=dict)
    audit: AuditDigest | None = None

    def size(self) -> int:
        audited = len(self.audit.by_minute) + len(self.audit.rollups) if self.audit else 0
        return 1 + audited + sum(len(signals) + len(coverage) for signals, coverage in self.by_pack.values())


# For clusters that stream, since those are matched again every second or so.
_remembered: "LRUCache[int, _Loaded]" = LRUCache(_ROWS_REMEMBERED, getsizeof=_Loaded.size)


@dataclass(frozen=True)
class _Result:
    findings: list[Finding]
    diagnosis: Diagnosis
    versions: dict[str, str]
    year_shifts: dict[str, int]
    rows: DerivedRows
    loaded: _Loaded


def rematch(lease: Lease, audit: AuditDigest | None = None) -> None:
    """Match outside any transaction, so that uploads never wait for it, and start over if the evidence has moved.

    `audit` is a digest of some of the cluster's audit files, if one is at hand.
    """
    job = lease.job
    grown = job.upload if job.kind == models.Job.Kind.STREAM else None
    loaded = _remembered.get(job.cluster_id) or _Loaded(audit=audit)
    while True:
        cluster = models.Cluster.objects.get(pk=job.cluster_id)
        unchanged = models.Cluster.objects.filter(pk=cluster.pk, evidence_version=cluster.evidence_version)
        uploads = list(cluster.uploads.filter(included=True))
        try:
            result = _match(uploads, loaded)
        except Exception:
            # An upload that is deleted or read again takes its files away from under us.
            if unchanged.exists():
                raise
            continue
        with lease.fence():
            if unchanged.update(versions=result.versions, year_shifts=result.year_shifts):
                _publish(cluster, uploads, result, grown)
                break
    if grown and result.loaded.size() <= _ROWS_REMEMBERED:
        _remembered[cluster.pk] = result.loaded


def _match(uploads: Sequence[models.Upload], earlier: _Loaded) -> _Result:
    patterns = site_catalog().patterns
    inputs = load_inputs(uploads)

    def path_of(file_id: str) -> str:
        return inputs.files[file_id].path

    by_pack = {
        str(upload.pack): earlier.by_pack.get(str(upload.pack))
        or (load_signals([upload], path_of), load_coverage([upload]))
        for upload in uploads
    }
    material = Material(
        [signal for signals, _ in by_pack.values() for signal in signals],
        [span for _, coverage in by_pack.values() for span in coverage],
        current_facts(MATCHED_FACTS, uploads),
        [local_path(str(upload.audit)) for upload in uploads if upload.audit],
        path_of,
        inputs=inputs,
    )
    gathered = gather(material, patterns, earlier.audit)
    with open_texts() as texts:
        findings, diagnosis = evaluate(gathered, patterns, texts.by_id)
    shifts = {file_id: years for file_id, years in year_shifts(material.coverage).items() if years}
    loaded = _Loaded(by_pack, gathered.audit)
    return _Result(findings, diagnosis, versions(gathered.evidence), shifts, DerivedRows(gathered), loaded)


def _publish(
    cluster: models.Cluster, uploads: Sequence[models.Upload], result: _Result, grown: models.Upload | None
) -> None:
    result.rows.save(cluster)
    keys = save_findings(cluster, result.findings)
    save_diagnosis(cluster, result.diagnosis.with_finding_keys(keys))
    mark_current(cluster, uploads, grown)
    findings_saved.send(models.Cluster, cluster=cluster)
    announce(cluster.pk, "evidence")
