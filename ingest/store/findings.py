"""Saves a cluster's findings so that each keeps its key, and with it its link, as the evidence grows."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

import msgspec
from msgspec.structs import replace

from ingest import models
from ingest.analysis.captures.capture import split_file_id
from ingest.analysis.evidence import Files
from patterns.findings import Finding


def save_findings(cluster: models.Cluster, findings: Sequence[Finding], files: Files | None = None) -> dict[str, str]:
    """Return the key under which each finding is stored, by the key that matching gave it.

    Give `files` whenever uploads have come or gone, so that one which only repeats a cited file shows the finding too.
    """
    holders = _Holders(files or {})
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
        cites_other_files = not row.pk or row.detail.file_ids != stored.file_ids
        if not row.pk or (row.position, row.withdrawn, row.detail) != (position, False, stored):
            row.pattern, row.verdict, row.start, row.end = finding.pattern, finding.verdict, finding.start, finding.end
            row.position, row.withdrawn = position, False
            row.past, row.caused_by = stored.past, stored.caused_by
            row.document = msgspec.to_builtins(stored)
            row.save()
        if files or cites_other_files:
            row.uploads.set(cluster.uploads.filter(pk__in=holders.of(finding.file_ids)))
    remaining = set(map(str, cluster.uploads.values_list("pk", flat=True)))
    for row in unclaimed.values():
        # A deleted upload must not live on in the lines that a finding quotes.
        if not remaining.issuperset(split_file_id(key)[0] for key in row.document["file_ids"]):
            row.delete()
        elif not row.withdrawn:
            cluster.findings.filter(pk=row.pk).update(withdrawn=True)
    return stored_keys


def _with_keys(finding: Finding, keys: Mapping[str, str]) -> Finding:
    chain = [replace(link, key=keys[link.key]) for link in finding.chain]
    return replace(finding, key=keys[finding.key], caused_by=keys.get(finding.caused_by, ""), chain=chain)


class _Holders:
    def __init__(self, files: Files) -> None:
        self._contents = {key: (file.checksum, file.size) for key, file in files.items() if file.checksum}
        self._copies = defaultdict(list)
        for key, content in self._contents.items():
            self._copies[content].append(key)

    def of(self, file_ids: Iterable[str]) -> set[str]:
        """The uploads that hold these files, or copies of them."""
        copies = (self._copies[self._contents[key]] if key in self._contents else [key] for key in file_ids)
        return {split_file_id(key)[0] for keys in copies for key in keys}


def _same_episode(old: Finding, new: Finding) -> bool:
    """New evidence can name the node, move the start or settle the year, and each of those changes the key."""
    subjects = [(value, new.subject.get(name)) for name, value in old.subject.items()]
    if old.pattern != new.pattern or any(before and after and before != after for before, after in subjects):
        return False
    if not (old.start and old.end and new.start and new.end):
        return True
    shares_a_line = not set(old.claims[0].evidence).isdisjoint(new.claims[0].evidence)
    return shares_a_line or (old.start <= new.end and new.start <= old.end)
