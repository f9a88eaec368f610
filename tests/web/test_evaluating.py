"""Evaluating is one job for each cluster, which always finishes and never holds the database for long."""

from unittest.mock import Mock

import pytest
from django.db import connection

from dashboard.models import Incident
from ingest import jobs
from ingest.intake.uploads import delete_upload, evidence_changed
from ingest.models import Cluster, Finding, Job, Signal, TeamPattern, Upload
from ingest.pipeline import evaluating
from ingest.tasks import run_job
from tests.builders import AUDIT_STACK, klog, webhook_warning
from tests.engine.test_user_patterns import TUTORIAL
from tests.stories import clock, failing_webhook

CRASH = webhook_warning("09:14:02.100000") + AUDIT_STACK


def queued(kind):
    return Job.objects.filter(kind=kind, state="queued")


@pytest.fixture
def meanwhile(monkeypatch):
    """Do something in the middle of each of the next few evaluations."""

    def arrange(action, times):
        evaluate, left = evaluating.evaluate, iter(range(times))

        def interrupted(*arguments):
            if (number := next(left, None)) is not None:
                action(number)
            return evaluate(*arguments)

        monkeypatch.setattr(evaluating, "evaluate", spy := Mock(side_effect=interrupted))
        return spy

    return arrange


def test_an_evaluation_finishes_though_evidence_keeps_arriving(send, push, work, meanwhile):
    def stream_three_batches(number):
        for second in range(number * 3, number * 3 + 3):
            push("logs", failing_webhook(second, second + 1, host="m1"))
            run_job(queued("stream").get().pk)

    upload = send({"kube-apiserver.log": CRASH})
    evaluations = meanwhile(stream_three_batches, times=2)
    run_job(queued("ingest").get().pk)
    upload.refresh_from_db()
    assert (upload.state, upload.findings.get().verdict, evaluations.call_count) == ("done", "confirmed", 1)
    assert queued("match").count() == 1
    work()
    assert evaluations.call_count == 3
    assert Finding.objects.get(pattern="webhook-blocks-writes").detail.claims[0].count == 6


def test_many_changes_queue_one_evaluation(ingest):
    cluster = ingest({"kube-apiserver.log": CRASH}).cluster
    for _ in range(5):
        evidence_changed(cluster)
    assert queued("match").count() == 1


def test_an_upload_deleted_during_an_evaluation_is_never_quoted(ingest, send, work, meanwhile):
    doomed = ingest({"kube-apiserver.log": CRASH})
    meanwhile(lambda _: delete_upload(doomed), times=1)
    other = send({"other.log": klog("09:00:00.000000", "hello")})
    work()
    other.refresh_from_db()
    assert (other.state, Finding.objects.count(), Job.objects.filter(state="failed").count()) == ("done", 0, 0)


def test_an_evaluation_that_fails_says_so_and_the_next_one_makes_up_for_it(ingest, meanwhile, ask, settings):
    ingest({"other.log": klog("09:00:00.000000", "hello")})
    meanwhile(Mock(side_effect=ValueError("a bug")), times=settings.JOB_MAX_ATTEMPTS)
    assert "a bug" in ingest({"kube-apiserver.log": CRASH}).error
    assert "The latest evaluation failed" in ask("diagnosis")["caveats"][0]
    ingest({"third.log": klog("09:00:01.000000", "hello")})
    assert (Finding.objects.get().verdict, ask("diagnosis")["caveats"]) == ("confirmed", [])


def test_batches_that_cannot_be_appended_become_an_upload_and_the_stream_goes_on(push, work, settings):
    push("logs", failing_webhook(0, 90))
    for _ in range(settings.JOB_MAX_ATTEMPTS - 1):
        jobs.run(queued("stream").get().pk, Mock(side_effect=ValueError("a bug")))
    work()
    push("logs", failing_webhook(90, 100))
    work()
    assert [item.originals.count() for item in Upload.objects.all()] == [1, 0]
    assert Finding.objects.get().detail.claims[0].count == 100


def test_a_saved_pattern_reads_uploads_again_only_for_new_signals_and_behind_new_uploads(
    ingest, send, work, client, admin_user
):
    def save(source, url):
        version = TeamPattern.objects.values_list("updated", flat=True).first()
        form = {"source": source, "action": "save", "stored": "on", "version": version.isoformat() if version else ""}
        assert client.post(url, form).status_code == 302

    client.force_login(admin_user)
    for number in range(3):
        ingest({"ledger.log": klog("09:14:02.100000", "lost lock on shard 7, exiting", "E")}, f"cluster-{number}")
    save(TUTORIAL, "/team-patterns/")
    new = send({"new.log": klog("09:00:00.000000", "hello")})
    assert [job.upload for job in queued("ingest").order_by("id")][1:] == [new]
    work()
    assert Finding.objects.count() == 3
    save(TUTORIAL.replace("title: ", "title: Renamed ", 1), "/team-patterns/ledger-lost-lock/")
    assert not queued("ingest").exists()
    work()
    assert {row.detail.title.split()[0] for row in Finding.objects.all()} == {"Renamed"}


def test_a_flood_of_like_findings_is_one_that_lists_its_subjects(ingest, ask, user):
    log = "".join(
        webhook_warning(clock(second * 10 + number / 1000), f"hook-{number}.example.com", policy="closed")
        for second in range(12)
        for number in range(60)
    )
    upload = ingest({"kube-apiserver.log": log})
    [finding] = ask("findings")["items"]
    assert finding["headline"].endswith("and likewise for 59 more")
    assert finding["subjects"] == [{"webhook": f"hook-{number}.example.com"} for number in range(60)]
    assert "hook-59.example.com" in user.get(f"/clusters/{upload.cluster_id}/findings/{finding['key']}/").text
    assert Incident.objects.count() == 1


@pytest.mark.slow
def test_no_transaction_of_an_ingest_writes_many_rows(ingest):
    log = "".join(f"{item['log']}\n" for item in failing_webhook(0, 12_000))
    written = [0]

    def count_rows(execute, sql, parameters, many, context):
        if written[-1] and not connection.run_on_commit:
            written.append(0)
        if many:
            written[-1] += len(parameters)
            # The list of these is emptied when the transaction ends.
            connection.on_commit(lambda: None)
        return execute(sql, parameters, many, context)

    with connection.execute_wrapper(count_rows):
        ingest({"kube-apiserver.log": log})
    assert (Signal.objects.count(), Cluster.objects.get().webhook_failures.count()) == (12_001, 12_000)
    assert 0 < max(written) < 5100
