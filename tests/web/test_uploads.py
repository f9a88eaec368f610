from datetime import timedelta

import pytest
from django.conf import settings
from django.core.files.base import ContentFile

from ingest.analysis.offline import analyze
from ingest.intake.uploads import delete_upload, read_again
from ingest.models import Cluster, Container, Event, Finding, Pod, Upload
from ingest.storage import delete_discarded
from tests.builders import (
    AUDIT_STACK,
    RECORDED_CRASH,
    STAGED_MUST_GATHER,
    event,
    pod,
    tar_of,
    webhook_warning,
    yaml_list,
)


def bundle(captured, *pods):
    return {"b.tar": tar_of({"timestamp": f"{captured} 00:00:00 +0000 UTC\n", "pods.yaml": yaml_list(*pods)})}


@pytest.mark.parametrize("path", [RECORDED_CRASH, STAGED_MUST_GATHER], ids=lambda path: path.name)
def test_the_apis_report_equals_the_commands(api, work, catalog, path):
    with path.open("rb") as file:
        response = api.post("/api/v1/uploads?cluster=new", {"file": file})
    assert response.status_code == 202
    url = f"/api/v1/uploads/{response.json()['id']}"
    assert (api.get(url).json()["state"], api.get(url).json()["report"]) == ("queued", None)
    work()
    assert api.get(url).json()["state"] == "done"
    assert api.get(url).json()["report"] == analyze([path], catalog.patterns).report


@pytest.mark.parametrize(
    ("query", "has_file", "cause"), [("cluster=%20", True, "name"), ("", True, "cluster"), ("cluster=x", False, "file")]
)
def test_a_bad_request_names_its_cause_and_stores_nothing(api, query, has_file, cause):
    response = api.post(f"/api/v1/uploads?{query}", {"file": ContentFile(b"x", "x.log")} if has_file else {})
    assert response.status_code in (400, 422)
    assert cause in response.text
    assert not Cluster.objects.exists()


def test_the_form_takes_several_files_and_a_pasted_log(user, work):
    files = [
        ContentFile(yaml_list(pod()).encode(), "pods.yaml"),
        ContentFile(yaml_list(event()).encode(), "events.yaml"),
    ]
    user.post("/uploads/", {"file": files, "pasted": AUDIT_STACK})
    work()
    upload = Upload.objects.get()
    assert upload.cluster.name == "pods"
    assert [upload.summary["counts"][key] for key in ("pods", "events", "crashes")] == [1, 1, 1]


def test_an_empty_form_says_what_to_do(user):
    response = user.post("/uploads/", {"pasted": " "}, headers={"Accept": "application/json"})
    assert (response.status_code, response.json()["detail"]) == (400, "Choose at least one file, or paste a log.")


def test_an_upload_with_nothing_readable_fails_and_says_what_is_accepted(ingest, user):
    upload = ingest({"photo.png": bytes(range(256))})
    assert upload.state == "failed"
    assert "photo.png: It is not text." in upload.error
    assert "must-gather bundles" in user.get(f"/clusters/{upload.cluster_id}/").text


def test_a_finding_keeps_its_link_as_evidence_arrives_and_leaves(ingest, work):
    ingest({"stack.log": "".join(f"2019-03-12T09:14:03Z {line}\n" for line in AUDIT_STACK.splitlines())})
    before = Finding.objects.get()
    timeouts = ingest({"kube-apiserver.log": webhook_warning("09:14:02.100000")})
    after = Finding.objects.get()
    assert (before.verdict, after.verdict, after.key) == ("likely", "confirmed", before.key)
    folder = settings.MEDIA_ROOT / timeouts.folder
    delete_upload(timeouts)
    work()
    assert list(Finding.objects.values_list("key", "verdict", "withdrawn")) == [(before.key, "likely", False)]
    assert not folder.exists()


def test_deleting_the_only_upload_leaves_none_of_its_lines(ingest, api, work):
    upload = ingest({"stack.log": AUDIT_STACK})
    assert api.delete(f"/api/v1/uploads/{upload.pk}").status_code == 204
    work()
    assert not Finding.objects.exists()


@pytest.mark.slow
def test_sending_or_reading_a_bundle_twice_doubles_nothing(ingest, work):
    files = {"a.tar.xz": RECORDED_CRASH.read_bytes(), "events.yaml": yaml_list(event())}
    first = ingest(files)
    ingest(files)
    read_again(first)
    work()
    cluster = first.cluster
    assert (cluster.crashes.count(), cluster.findings.count(), Event.of(cluster).count()) == (1, 1, 1)
    assert sum(cluster.webhook_failures.values_list("count", flat=True)) == 3953
    assert sum(cluster.audit_rollups.values_list("count", flat=True)) == 813
    delete_discarded(timedelta())
    assert len(list((settings.MEDIA_ROOT / first.folder).iterdir())) == 5


def test_the_latest_capture_speaks_whichever_was_uploaded_last(ingest):
    ingest(bundle("2024-03-13", pod("web")))
    cluster = ingest(
        bundle("2024-03-12", pod("web", waiting="CrashLoopBackOff"), pod("gone"), pod("db", "other"))
    ).cluster
    assert sorted(Pod.of(cluster).values_list("name", flat=True)) == ["db", "web"]
    assert not Container.of(cluster).filter(reason="CrashLoopBackOff").exists()


def test_a_pasted_row_brings_back_a_pod_that_a_bundle_lacked(ingest):
    ingest(bundle("2024-03-12", pod("web", waiting="ErrImagePull")))
    ingest(bundle("2024-03-13", pod("db")))
    table = "NAMESPACE   NAME   READY   STATUS         RESTARTS   AGE\nshop        web    0/1     ErrImagePull   0          9m\n"
    assert sorted(Pod.of(ingest({"paste.txt": table}).cluster).values_list("name", flat=True)) == ["db", "web"]


def test_a_loose_pod_does_not_hide_the_rest_of_its_namespace(ingest):
    ingest(bundle("2024-03-12", pod("web"), pod("db")))
    cluster = ingest({"web.yaml": yaml_list(pod("web", restarts=3))}).cluster
    assert dict(Container.of(cluster).values_list("pod", "restarts")) == {"web": 3, "db": 0}
