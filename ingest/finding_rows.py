"""Saves a cluster's findings so that each keeps its key, and with it its link, as the evidence grows."""

from collections.abc import Mapping, Sequence

import msgspec
from msgspec.structs import replace

from ingest import models
from ingest.analysis.capture import split_file_id
from patterns.findings import Finding


def save_findings(cluster: models.Cluster, findings: Sequence[Finding]) -> dict[str, str]:
    """Return the key under which each finding is stored, by the key that matching gave it."""
    unclaimed = {row.key: row for row in cluster.findings.all()}
    # Equal keys first, so that a near match cannot take the row of an exact one.
    exact = [unclaimed.pop(finding.key, None) for finding in findings]
    rows = []
    for finding, row in zip(findings, exact, strict=True):
        if row is None:
            key = next((key for key, old in unclaimed.items() if _same_episode(old.detail, finding)), None)
            row = unclaimed.pop(key) if key else models.Finding(cluster=cluster, key=finding.key)
        rows.append(row)
    stored_keys = {finding.key: row.key for finding, row in zip(findings, rows, strict=True)}
    for position, (finding, row) in enumerate(zip(findings, rows, strict=True)):
        stored = _with_keys(finding, stored_keys)
        if row.pk and (row.position, row.withdrawn, row.detail) == (position, False, stored):
            continue
        row.pattern, row.verdict, row.start, row.end = finding.pattern, finding.verdict, finding.start, finding.end
        row.position, row.withdrawn = position, False
        row.past, row.caused_by = stored.past, stored.caused_by
        row.document = msgspec.to_builtins(stored)
        row.save()
        row.uploads.set(cluster.uploads.filter(pk__in=_uploads_cited(finding)))
    for row in unclaimed.values():
        # A deleted upload must not live on in the lines that a finding quotes.
        if row.uploads.count() < len(_uploads_cited(row.detail)):
            row.delete()
        elif not row.withdrawn:
            cluster.findings.filter(pk=row.pk).update(withdrawn=True)
    return stored_keys


def _with_keys(finding: Finding, keys: Mapping[str, str]) -> Finding:
    chain = [replace(link, key=keys[link.key]) for link in finding.chain]
    return replace(finding, key=keys[finding.key], caused_by=keys.get(finding.caused_by, ""), chain=chain)


def _uploads_cited(finding: Finding) -> set[str]:
    return {split_file_id(file_id)[0] for file_id in finding.file_ids}


def _same_episode(old: Finding, new: Finding) -> bool:
    """New evidence can name the node, move the start or settle the year, and each of those changes the key."""
    subjects = [(value, new.subject.get(name)) for name, value in old.subject.items()]
    if old.pattern != new.pattern or any(before and after and before != after for before, after in subjects):
        return False
    if not (old.start and old.end and new.start and new.end):
        return True
    shares_a_line = not set(old.claims[0].evidence).isdisjoint(new.claims[0].evidence)
    return shares_a_line or (old.start <= new.end and new.start <= old.end)
