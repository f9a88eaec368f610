"""Runs a pattern's own examples through the real readers, parsers and engine."""

import tempfile
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from ingest.analysis.offline import analyze
from patterns.findings import OUTCOMES
from patterns.schema import Example, Pattern


@dataclass(frozen=True)
class ExampleResult:
    example: Example
    outcome: str
    detail: str
    past: bool = False

    @property
    def passed(self) -> bool:
        return self.outcome == self.example.expect and self.example.past in (None, self.past)


def run_example(pattern: Pattern, example: Example) -> ExampleResult:
    with tempfile.TemporaryDirectory(prefix="planewatch-example-") as folder:
        for name, text in example.files.items():
            relative = PurePosixPath(name)
            if relative.is_absolute() or ".." in relative.parts or not relative.parts:
                return ExampleResult(example, "unreadable", f"{name} is not a relative path")
            path = Path(folder, relative)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, encoding="utf-8")
        analysis = analyze([Path(folder)], [pattern], as_whole_logs=True)
    # A near miss whose files were never read would pass for the wrong reason.
    if unread := [file for file in analysis.capture.files if file.status != "read"]:
        return ExampleResult(example, "unreadable", f"{unread[0].path}: {unread[0].detail}")
    if problems := analysis.capture.problems:
        return ExampleResult(example, "unreadable", f"{problems[0].file}:{problems[0].line}: {problems[0].message}")
    if pattern.advisory:
        advised = analysis.report["advisories"]
        return ExampleResult(example, "advisory" if advised else "nothing", f"Releases: {analysis.report['versions']}")
    if not analysis.findings:
        return ExampleResult(example, "nothing", "The first clause matched nothing.")
    strongest = min(analysis.findings, key=lambda finding: OUTCOMES.index(finding.verdict))
    return ExampleResult(example, strongest.verdict, f"{strongest.reason} {strongest.ending}".strip(), strongest.past)
