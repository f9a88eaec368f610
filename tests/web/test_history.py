"""What newer evidence, retention and a long history do to what is already known."""

from datetime import timedelta

import pytest
from django.db.models import F
from django.utils import timezone

from dashboard.queries.audit import audit_files
from dashboard.retention import prune
from ingest.analysis.captures import reader
from ingest.intake.uploads import delete_upload, read_again
from ingest.models import (
    Cluster,
    Container,
    Crash,
    Diagnosis,
    Finding,
    Node,
    ObjectStatus,
    Observation,
    Pod,
    Upload,
)
from ingest.storage import delete_discarded, local_path
from ingest.store import loading
from tests.builders import AUDIT_STACK, audit_event, event, klog, pod, yaml_list
from tests.outages import node
from tests.stories import NOON, api_server, clock, failing_webhook, record, refused_create, stamp, versioned

NOT_READY_ROW = "NAME   STATUS     ROLES    AGE   VERSION\nw1     NotReady   <none>   45d   v1.29.2\n"
KILLED, RESTARTED_AGAIN = api_server(5, 1, "OOMKilled"), api_server(6, 2, "Error", 600)


def api_service(version, status):
    condition = {"type": "Available", "status": status, "reason": "MissingEndpoints"}
    return {
        "apiVersion": "apiregistration.k8s.io/v1",
        "kind": "APIService",
        "metadata": {"name": "v1beta1.metrics.k8s.io", "resourceVersion": str(version)},
        "spec": {"service": {"name": "metrics-server", "namespace": "kube-system"}},
        "status": {"conditions": [{**condition, "lastTransitionTime": stamp(version * 600)}]},
    }


def verdicts():
    return dict(Finding.objects.filter(withdrawn=False).values_list("pattern", "verdict"))


@pytest.mark.parametrize("counts", [(1, 40), (40, 1)])
def test_the_copy_of_an_event_with_the_higher_count_speaks(ingest, counts):
    for count in counts:
        ingest({"events.yaml": yaml_list(refused_create(count))})
    assert verdicts() == {"webhook-blocks-writes": "confirmed"}


@pytest.mark.parametrize("copies", [(KILLED, RESTARTED_AGAIN), (RESTARTED_AGAIN, KILLED)])
def test_a_kill_stays_true_when_the_pod_restarts_again(push, work, read, copies):
    for copy in copies:
        push("objects", [copy])
        work()
    assert verdicts() == {"apiserver-out-of-memory": "confirmed"}
    assert [item.restarts for item in Container.of(Cluster.objects.get())] == [2]
    [finding] = read({f"{number}.yaml": yaml_list(copy) for number, copy in enumerate(copies)}).findings
    assert (finding.pattern, finding.verdict) == ("apiserver-out-of-memory", "confirmed")


def test_a_state_that_a_later_copy_no_longer_shows_is_past(ingest):
    ingest({"api.yaml": yaml_list(api_service(1, "False"))})
    assert not Finding.objects.get().past
    ingest({"api.yaml": yaml_list(api_service(2, "True"))})
    assert "a later copy of the object no longer shows it" in Finding.objects.get(withdrawn=False).detail.ending


@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
def test_a_pasted_row_that_shows_a_fault_is_not_hidden_by_a_fuller_copy(ingest, ask, order):
    uploads = [{"nodes.yaml": yaml_list(node("m0", master=True), node("w1"))}, {"paste.txt": NOT_READY_ROW}]
    for number in order:
        ingest(uploads[number])
    assert ask("diagnosis")["causes"][0]["subject"]["name"] == "w1"


@pytest.mark.parametrize("segment_bytes", [1, 10**9])
def test_a_lower_version_wins_only_if_it_tells_of_a_time_after_the_higher_one_arrived(
    push, work, settings, segment_bytes
):
    settings.STREAM_SEGMENT_BYTES = segment_bytes
    in_a_moment = round((timezone.now() - NOON).total_seconds()) + 30
    after_a_restore, sent_again = api_server(40, 3, exited=in_a_moment), api_server(899, 2, exited=600)
    for copy, restarts in [(api_server(900, 1), 1), (sent_again, 1), (after_a_restore, 3)]:
        push("objects", [copy])
        work()
        assert [item.restarts for item in Container.of(Cluster.objects.get())] == [restarts]


@pytest.mark.parametrize("is_read_again", [False, True])
def test_later_batches_do_not_make_an_old_copy_newer_than_a_paste(push, work, ingest, ask, is_read_again):
    push("objects", [node("m0", master=True), node("w1")])
    work()
    Observation.objects.update(received=F("received") - timedelta(hours=2))
    ingest({"paste.txt": NOT_READY_ROW})
    push("logs", [record(0, klog(clock(0), "hello"))])
    work()
    if is_read_again:
        read_again(Upload.objects.first())
    Upload.objects.exclude(streamed_until=None).update(streamed_until=timezone.now() + timedelta(hours=1))
    ingest({"other.log": klog(clock(0), "hello")})
    assert ask("diagnosis")["state"] == "impaired"


def test_a_deleted_object_of_any_kind_takes_its_fault_with_it(push, work, ask):
    metadata = {"name": "db", "namespace": "shop"}
    condition = {"type": "Ready", "status": "False", "message": "connection refused"}
    custom = {"apiVersion": "example.com/v1", "kind": "Database", "metadata": metadata}
    push("objects", [api_service(1, "False"), {**custom, "status": {"conditions": [condition]}}])
    work()
    assert ObjectStatus.of(Cluster.objects.get()).exclude(faults=[]).count() == 2
    push("objects", [{"type": "DELETED", "object": item} for item in (api_service(2, "False"), custom)])
    work()
    assert not ObjectStatus.of(Cluster.objects.get()).exists()
    assert not [cause for cause in ask("diagnosis")["causes"] if cause["ongoing"]]


def test_an_event_from_a_clock_that_is_ahead_ends_no_outage(push, work):
    now = round((timezone.now() - NOON).total_seconds())
    push("logs", failing_webhook(now - 120, now))
    push("objects", [event(type="Normal", reason="Started", lastTimestamp=stamp(now + 10**7))])
    work()
    assert Diagnosis.objects.get().detail.state == "failing"


def test_a_streamed_log_with_control_characters_can_be_read_again(push, work):
    push("logs", [record(0, "\x01" * 500), *failing_webhook(0, 90)])
    work()
    read_again(Upload.objects.get())
    work()
    assert verdicts() == {"webhook-blocks-writes": "confirmed"}


@pytest.mark.parametrize("cut", [1, 3, 5])
def test_a_crash_is_one_crash_with_its_whole_stack_though_segments_come_between_its_parts(push, work, settings, cut):
    settings.STREAM_SEGMENT_BYTES = 1
    lines = [record(0, line) for line in AUDIT_STACK.splitlines()]
    for route, items in [("logs", lines[:cut]), ("objects", [pod()]), ("logs", lines[cut:])]:
        push(route, items)
        work()
    assert [len(crash.frames) for crash in Crash.objects.all()] == [2]


def test_a_copy_of_a_log_in_local_time_stays_a_copy_when_its_hour_is_merged_again(ingest, push, work):
    bare = [item["log"] for item in failing_webhook(7200, 7230)]
    framed = "".join(f"{stamp(second)} {line}\n" for second, line in enumerate(bare))
    cluster = ingest({"a-kube-apiserver.log": framed, "b-kube-apiserver.log": "\n".join(bare)}).cluster
    for second in (10, 7210):
        push("audit/m0", [audit_event(second, stamp(second)[:-1])])
        work()
        assert sum(cluster.webhook_failures.values_list("count", flat=True)) == 30


def test_retention_keeps_a_streamed_object_whose_latest_copy_was_uploaded(push, work, ingest):
    push("objects", [pod("quiet"), event()])
    work()
    ingest({"pods.yaml": yaml_list(pod("quiet"))})
    grow_older(31)
    for _ in range(2):
        prune(30)
        work()
        assert [item.name for item in Pod.of(Cluster.objects.get())] == ["quiet"]


def grow_older(days):
    age = timedelta(days=days)
    Upload.objects.update(created=F("created") - age, streamed_until=F("streamed_until") - age)


def test_retention_deletes_history_and_keeps_the_state_of_objects_that_have_not_changed(push, work, ask, settings):
    settings.STREAM_SEGMENT_BYTES = 1
    for route, items in [
        ("objects", [versioned(node("m0", master=True), 1), pod("quiet"), pod("busy"), pod("gone")]),
        ("objects", [{"type": "DELETED", "object": pod("gone", version="2")}]),
        ("logs", [record(0, klog(clock(0), "long ago"))]),
    ]:
        push(route, items)
        work()
    grow_older(31)
    push("objects", [pod("busy", version="3", restarts=1)])
    work()

    def state():
        cluster = Cluster.objects.get()
        return [item.name for item in Node.of(cluster)], sorted(Container.of(cluster).values_list("pod", "restarts"))

    assert prune(30).uploads == 3
    assert state() == (["m0"], [("busy", 1), ("quiet", 0)])
    work()
    assert state() == (["m0"], [("busy", 1), ("quiet", 0)])
    assert (ask("logs", q="long ago")["count"], ask("diagnosis")["state"], prune(30).uploads) == (0, "healthy", 0)
    push("objects", [{"type": "DELETED", "object": pod("quiet", version="4")}])
    work()
    assert prune(30).uploads == 1
    work()
    assert [item.name for item in Pod.of(Cluster.objects.get())] == ["busy"]


def test_a_batch_parses_only_its_own_lines_and_loads_only_the_signals_near_them(push, work, monkeypatch):
    push("logs", failing_webhook(0, 7200))
    work()
    lines, loaded = [], []
    read_blocks = reader.read_blocks
    monkeypatch.setattr(reader, "read_blocks", lambda *given: (lines.append(b.lines) or b for b in read_blocks(*given)))
    push("logs", failing_webhook(7200, 7203))
    push("objects", [KILLED])
    load_signals = loading.load_signals
    monkeypatch.setattr(loading, "load_signals", lambda *given: loaded.extend(found := load_signals(*given)) or found)
    work()
    assert sorted(lines) == [1, 3]
    assert 0 < len(loaded) < 700
    refused = Finding.objects.get(pattern="webhook-blocks-writes").detail.claims[0]
    assert (refused.count, refused.evidence[-1].line, verdicts()["apiserver-out-of-memory"]) == (
        7203,
        7203,
        "confirmed",
    )


@pytest.mark.slow
def test_small_files_are_joined_and_every_line_keeps_its_place(push, work, ask, user):
    for number in range(20):
        push("audit/m0", [audit_event(number, stamp(number)[:-1])])
        push("logs", [record(number, klog(clock(number), f"step {number}"))])
        work()
    segment = Upload.objects.get()
    delete_discarded(timedelta())
    assert len(audit_files(segment.cluster)) == 5
    assert len(list(local_path(segment.folder).iterdir())) == 15

    def seen():
        found = [(item["source"]["line"], item["text"].split("] ")[1]) for item in ask("logs", q="step")["items"]]
        counts = ask(f"uploads/{segment.pk}")["report"]["counts"]
        page = user.get(f"/uploads/{segment.pk}/files/1/?line=17").text
        return sorted(found), counts["audit_requests"], ask("audit/requests")["count"], "step 16" in page

    expected = [(number + 1, f"step {number}") for number in range(20)], 20, 20, True
    assert seen() == expected
    read_again(segment)
    work()
    assert seen() == expected
    push("logs", [record(30, klog(clock(30), "later"))])
    work()
    assert Upload.objects.count() == 2


def test_deleting_one_copy_of_a_log_brings_the_other_back(ingest, work, ask):
    lines = [f"{stamp(second)} {item['log']}\n" for second, item in enumerate(failing_webhook(0, 900))]
    whole = ingest({"a-kube-apiserver.log": "".join(lines)})
    ingest({"b-kube-apiserver.log": "".join(lines[300:])})
    assert Finding.objects.get().detail.claims[0].count == 900
    delete_upload(whole)
    work()
    assert Finding.objects.get().detail.claims[0].count == 600
    assert sum(Cluster.objects.get().webhook_failures.values_list("count", flat=True)) == 600


def test_a_repeated_upload_shows_the_findings_of_the_first(ingest, ask):
    log = "".join(f"{item['log']}\n" for item in failing_webhook(0, 90))
    reports = [ask(f"uploads/{ingest({'kube-apiserver.log': log}).pk}")["report"] for _ in range(2)]
    assert reports[1]["findings"] == reports[0]["findings"] != []
