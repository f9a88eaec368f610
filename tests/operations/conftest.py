import gzip

import pytest

from ingest.analysis.offline import analyze
from tests.builders import RECORDED_CRASH, audit_event, json_lines, webhook_warning
from tests.site.conftest import browser, page  # noqa: F401


@pytest.fixture(scope="session")
def evidence():
    """Large enough to be read in shares, and to take a few seconds."""
    audit = json_lines(*(audit_event(n, f"2024-03-12T09:{n // 60_000:02}:{n // 1000 % 60:02}") for n in range(60_000)))
    warnings = "".join(webhook_warning(f"09:00:00.{n:06}") for n in range(20_000))
    return {
        "crash.tar.xz": RECORDED_CRASH.read_bytes(),
        "audit.log.gz": gzip.compress(audit.encode(), 1),
        "api.log.gz": gzip.compress(("2024-03-12T09:00:00Z starting\n" + warnings).encode(), 1),
    }


@pytest.fixture(scope="session")
def undisturbed(evidence, catalog, tmp_path_factory):
    folder = tmp_path_factory.mktemp("evidence")
    for name, content in evidence.items():
        (folder / name).write_bytes(content)
    report = analyze([folder / name for name in evidence], catalog.patterns).report
    assert report["findings"]
    assert report["counts"]["audit_requests"] > 60_000
    return report
