"""Programs that were written against a release keep working. The list holds each module of d26e338 and its names."""

from importlib import import_module
from pathlib import Path

import pytest

from ingest.analysis.offline import analyze
from ingest.released.table import MOVED
from patterns.engine import match
from tests.builders import SAMPLES

RELEASED = [line.split() for line in (Path(__file__).parent / "data/released-names.txt").read_text().splitlines()]


def test_every_released_name_can_be_imported():
    missing = [
        f"{path}:{name}" for path, *names in RELEASED for name in names if not hasattr(import_module(path), name)
    ]
    assert (missing, len(RELEASED) > 200) == ([], True)


def test_the_table_lists_only_what_was_released():
    released = {path for path, *_ in RELEASED} | {f"{path}:{name}" for path, *names in RELEASED for name in names}
    assert set(MOVED) <= released


def test_an_old_path_gives_the_same_objects_and_can_be_patched(monkeypatch):
    from ingest.parsers import crashes
    from ingest.parsers.lines.etcd import PARSER

    from ingest.formats.logs.lines import etcd

    monkeypatch.setattr(crashes, "_PATIENCE", 1)
    assert (PARSER, import_module("ingest.formats.logs.crashes")._PATIENCE) == (etcd.PARSER, 1)
    with pytest.raises(ModuleNotFoundError):
        import_module("ingest.parsers.lines.nothing")


@pytest.mark.parametrize("name", ["cert-race.tar.gz", "cold-restart.tar.xz"])
def test_the_released_steps_give_the_commands_findings(name, catalog, tmp_path):
    from ingest.analysis.assembling import assemble
    from ingest.analysis.matching import MATCHED_FACTS, Material, gather, gather_capture
    from ingest.analysis.reading import CaptureReader
    from ingest.analysis.shares import Share
    from ingest.limits import Limits

    from ingest.analysis.report import summarise

    with CaptureReader("c", tmp_path, catalog.patterns, Limits(), share=Share(0, 1, stripes_from=1)) as reader:
        reader.add(name, reader.walker.walk_path(SAMPLES / name))
        capture = assemble("c", [reader.part()], tmp_path)
    facts = [("c", fact) for fact in capture.facts if isinstance(fact, MATCHED_FACTS)]
    audit = [capture.audit] if capture.audit else []
    material = Material(capture.signals, capture.coverage, facts, audit, lambda key: capture.file(key).path)
    expected = analyze([SAMPLES / name], catalog.patterns)
    for gathered in (gather_capture(capture, catalog.patterns), gather(material, catalog.patterns)):
        found = match(catalog.patterns, gathered.evidence)
        assert [(item.key, item.verdict) for item in found] == [(item.key, item.verdict) for item in expected.findings]
        assert summarise(capture, gathered)["counts"] == expected.report["counts"]
