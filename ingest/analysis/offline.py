"""The whole path from files to report, with no server and no database."""

import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ingest.analysis.capture import Capture
from ingest.analysis.matching import find, gather_capture
from ingest.analysis.pack import PackedFile
from ingest.analysis.reading import CaptureReader, Progress
from ingest.analysis.report import Report, build_report, summarise
from ingest.limits import Limits
from patterns.findings import Finding
from patterns.schema import Pattern
from patterns.signals import Evidence


@dataclass(frozen=True)
class Analysis:
    capture: Capture
    evidence: Evidence
    findings: list[Finding]
    report: Report


def analyze(
    paths: Sequence[Path],
    patterns: Sequence[Pattern],
    limits: Limits | None = None,
    progress: Progress = lambda done, path: None,
) -> Analysis:
    with tempfile.TemporaryDirectory(prefix="planewatch-") as folder:
        with CaptureReader("local", Path(folder), patterns, limits or Limits(), progress) as reader:
            for path in paths:
                reader.add(path.name or str(path), reader.walker.walk_path(path))
            capture = reader.finish()
        gathered = gather_capture(capture, patterns)
        with capture.pack.open("rb") as pack:
            findings = find(
                gathered.evidence,
                patterns,
                lambda file_id: PackedFile(pack, capture.file(file_id).blocks, capture.file(file_id).withheld),
            )
    report = build_report(summarise(capture, gathered), findings, capture.problems)
    return Analysis(capture, gathered.evidence, findings, report)
