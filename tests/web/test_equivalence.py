"""The same evidence gives the same findings and diagnosis, however it arrives."""

import json
import random
import zipfile
from collections import defaultdict
from itertools import pairwise

import msgspec
import pytest

from ingest.analysis.offline import analyze
from ingest.analysis.report import describe, describe_diagnosis
from ingest.intake import deliveries
from ingest.models import Cluster, Diagnosis
from tests.builders import SAMPLES, files_in, json_lines, tar_of, yaml_list
from tests.outages import STALLED_DRAIN
from tests.stories import api_server, bad_afternoon, refused_create

pytestmark = pytest.mark.slow

# A stored finding keeps the key that it had before the rest of its evidence arrived.
KEYS = {"key", "caused_by", "finding"}


def without(value, names):
    if isinstance(value, dict):
        return {name: without(item, names) for name, item in value.items() if name not in names}
    return [without(item, names) for item in value] if isinstance(value, list) else value


def answer(findings, diagnosis, ignored=()):
    described = {"findings": [*map(describe, findings)], "diagnosis": describe_diagnosis(diagnosis)}
    plain = without(json.loads(msgspec.json.encode(described)), {*KEYS, *ignored})
    # As lines, so that a failure shows where they differ.
    return json.dumps(plain, indent=1, sort_keys=True).splitlines()


def of_the_site(name, ignored=()):
    cluster = Cluster.objects.get(name=name)
    findings = [row.detail for row in cluster.findings.filter(withdrawn=False)]
    return answer(findings, Diagnosis.objects.get(cluster=cluster).detail, ignored)


@pytest.fixture
def of_the_command(write, catalog):
    def run(archives, ignored=()):
        folder = write(archives)
        analysis = analyze([folder / name for name in archives], catalog.patterns)
        return answer(analysis.findings, analysis.diagnosis, ignored)

    return run


def sysdump():
    with zipfile.ZipFile(SAMPLES / "identity-leak.zip") as archive:
        return {name: archive.read(name) for name in archive.namelist() if not name.endswith("/")}


def as_files(story):
    """The lines that the stream would store, under the same paths."""
    files = defaultdict(str)
    for route, items in story.items():
        body = json.dumps(items).encode()
        read = {"objects": lambda body, _: deliveries.object_lines(body), "logs": deliveries.log_lines}
        for path, lines in read.get(route, deliveries.audit_lines)(body, route.partition("/")[2]).items():
            files[path] += "".join(f"{line}\n" for line in lines)
    return dict(files)


def changing_objects():
    copies = [refused_create(1), refused_create(40), api_server(5, 1, "OOMKilled"), api_server(6, 2, "Error", 600)]
    return {f"{number}.yaml": yaml_list(copy) for number, copy in enumerate(copies)}


def overlapping_logs():
    story = bad_afternoon(0)
    lines = as_files(story)["stream/m0/kube-system/kube-apiserver-m0/kube-apiserver/current.log"].splitlines(True)
    return {
        "kube-apiserver.log": "".join(lines[:700]),
        "kube-apiserver-master-0.log": "".join(lines[500:]),
        "excerpt.txt": "".join(line.split(" ", 3)[3] for line in lines[600:650]),
        "audit.log": json_lines(*story["audit/m0"]),
    }


BUNDLES = {
    "must-gather": lambda: files_in(SAMPLES / "cert-race.tar.gz"),
    "recorded restart": lambda: files_in(SAMPLES / "cold-restart.tar.xz"),
    "sysdump": sysdump,
    "stalled drain": lambda: STALLED_DRAIN,
    "changing objects": changing_objects,
    "overlapping logs": overlapping_logs,
}


@pytest.mark.parametrize("name", BUNDLES)
def test_the_command_one_upload_and_several_in_any_order_agree(name, of_the_command, ingest):
    files, chance = BUNDLES[name](), random.Random(name)
    expected = of_the_command({"all.tar": tar_of(files)})
    assert '"verdict"' in "".join(expected)
    ingest({"all.tar": tar_of(files)}, "one upload")
    assert of_the_site("one upload") == expected

    paths = chance.sample(sorted(files), len(files))
    parts = [(f"{n}.tar", tar_of({path: files[path] for path in paths[n::3]})) for n in range(min(3, len(paths)))]
    assert of_the_command(dict(parts)) == expected
    for cluster, order in {"forwards": parts, "backwards, with a repeat": [*parts[::-1], parts[-1]]}.items():
        for part in order:
            ingest(dict([part]), cluster)
        assert of_the_site(cluster) == expected, cluster


@pytest.mark.parametrize(
    ("seed", "segment_bytes"),
    [(1, 10**9), (2, 10**9), (3, 40_000)],
)
def test_a_stream_cut_into_any_batches_agrees_with_the_command(
    seed, segment_bytes, of_the_command, push, work, settings
):
    settings.STREAM_SEGMENT_BYTES = segment_bytes
    story, chance = bad_afternoon(seed), random.Random(seed)
    # Each segment numbers its lines afresh.
    ignored = ["line"] if segment_bytes < 10**9 else []
    expected = of_the_command({"all.tar": tar_of(as_files(story))}, ignored)
    for pattern in ("apiserver-audit-race", "apiserver-out-of-memory", "webhook-blocks-writes"):
        assert f'   "pattern": "{pattern}",' in expected
    queues = {}
    for route, items in story.items():
        awkward = [n + 1 for n, item in enumerate(items) if item.get("_p") or "goroutine" in item.get("log", "")]
        cuts = sorted({0, len(items), *awkward, *chance.sample(range(len(items)), 5)})
        queues[route] = [items[start:stop] for start, stop in pairwise(cuts)]
    while routes := [route for route, batches in queues.items() if batches]:
        batch = queues[route := chance.choice(routes)].pop(0)
        for _ in range(chance.choice([1, 1, 2])):
            push(route, batch)
            work()
    assert of_the_site("prod", ignored) == expected
