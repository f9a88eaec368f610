import itertools
import zipfile

import pytest

from ingest.intake.demo import load_examples
from ingest.models import Cluster, Finding, Identity, Operator
from tests.builders import SAMPLES, STAGED_MUST_GATHER, files_in, tar_of
from tests.engine.test_user_patterns import TUTORIAL


def sysdump_part(word):
    with zipfile.ZipFile(SAMPLES / "identity-leak.zip") as archive:
        return {name.rpartition("/")[2]: archive.read(name) for name in archive.namelist() if word in name}


def other_clusters_bundle():
    files = files_in(STAGED_MUST_GATHER)
    return {
        "other.tar": tar_of(
            {
                name.replace("east", "west"): data.replace(b"1fbfd3f6", b"00000000").replace(b"east", b"west")
                for name, data in files.items()
            }
        )
    }


@pytest.mark.parametrize("order", list(itertools.permutations(["/logs-", "kvstore", "ciliumendpoints"])))
def test_evidence_joins_across_uploads_in_any_order(ingest, order):
    verdicts = []
    for word in order:
        ingest(sysdump_part(word))
        verdicts += Finding.objects.values_list("key", "verdict")
    assert verdicts[-1][1] == "confirmed"
    assert {verdict for _, verdict in verdicts[:-1]} <= {"likely"}
    assert len({key for key, _ in verdicts}) == 1


def test_a_later_dump_replaces_the_earlier_one(ingest):
    ingest(sysdump_part("kvstore"))
    cluster = ingest({"kv.txt": "cilium/state/identities/v1/id/1000 => k8s:a=b;\n"}).cluster
    assert Identity.of(cluster).count() == 1


# Mixed into one cluster, the two bundles hold two copies of one KubeAPIServer object, and so one stuck rollout.
@pytest.mark.parametrize(("answer", "findings"), [("west", {"prod": 2, "west": 2}), ("prod", {"prod": 3})])
def test_a_bundle_of_another_cluster_is_held_until_someone_answers(ingest, work, api, user, answer, findings):
    cluster = ingest({"ours.tgz": STAGED_MUST_GATHER.read_bytes()}).cluster
    held = ingest(other_clusters_bundle())
    assert cluster.findings.count() == 2
    assert not Operator.objects.filter(upload=held, is_current=True).exists()
    assert "Is it from another cluster?" in user.get(f"/clusters/{cluster.pk}/").text
    assert "00000000" in api.get(f"/api/v1/uploads/{held.pk}").json()["report"]["problems"][0]["message"]
    user.post(f"/uploads/{held.pk}/release/", {"cluster": answer})
    work()
    assert {item.name: item.findings.count() for item in Cluster.objects.all()} == findings
    assert api.get(f"/api/v1/uploads/{held.pk}").json()["question"] == ""


def test_two_clusters_in_one_analysis_are_a_problem(read):
    report = read({"ours.tgz": STAGED_MUST_GATHER.read_bytes(), **other_clusters_bundle()}).report
    assert "different clusters" in report["problems"][0]["message"]


def test_a_rerun_finds_lines_that_no_pattern_wanted_at_upload_time(ingest, work, user, settings, write):
    ingest({"ledger.log": "E0312 09:14:02.100000       1 ledger.go:88] lost lock on shard 7, exiting\n"})
    assert not Finding.objects.exists()
    settings.PATTERNS_DIR = write({"ledger.yaml": TUTORIAL, "bad.yaml": "id: [\n"})
    page = user.get("/patterns/").text
    assert "ledger-lost-lock" in page
    assert "bad.yaml was left out" in page
    user.post("/patterns/rerun")
    work()
    assert Finding.objects.get().pattern == "ledger-lost-lock"


def test_the_examples_load_once_and_confirm_each_pattern(user, work, catalog):
    user.post("/examples/")
    work()
    assert load_examples() == []
    assert set(Finding.objects.values_list("verdict", flat=True)) == {"confirmed"}
    assert Finding.objects.values("pattern", "cluster").distinct().count() == Finding.objects.count()
    assert Finding.objects.filter(caused_by="", past=False).count() == 5
    page = user.get("/").text
    assert (page.count("example, recorded"), page.count("example, staged")) == (2, 3)
