import json

import pytest

from tests.builders import audit_event, json_lines, klog, webhook_echo, webhook_error, webhook_warning

FAILED_CLOSED = {"code": 500, "message": f"Internal error occurred: {webhook_error()}"}


def calls(analysis):
    counts = analysis.report["counts"]
    return counts["webhook_timeouts"], counts["webhook_other_failures"]


@pytest.mark.parametrize(
    ("lines", "timeouts"),
    [
        ([webhook_warning("09:00:00.100000"), webhook_echo("09:00:00.100100")], 1),
        ([webhook_warning("09:00:00.999990"), webhook_echo("09:00:01.000100")], 1),
        ([webhook_warning("09:00:00.100000")], 1),
        ([webhook_echo("09:00:00.100000")], 1),
        (["some shipper | " + webhook_warning("09:00:00.100000")], 1),
        ([webhook_echo("09:00:00.100000"), webhook_warning("09:00:00.200000")], 2),
        ([webhook_warning("09:00:00.100000"), webhook_echo("09:30:00.100000")], 2),
        ([webhook_warning("09:00:00.100000"), webhook_echo("09:00:00.100100", "other.example.com")], 2),
        ([webhook_warning("09:00:00.100000", policy="closed"), webhook_echo("09:00:00.100100")], 2),
        ([webhook_warning("09:00:00.100000")] * 3 + [webhook_echo("09:00:00.100100")] * 3, 3),
        ([klog("09:00:00.100000", f'"Unhandled Error" err={json.dumps(webhook_error())}', "E")], 1),
        ([json_lines({"ts": 1710234000100.5, "msg": "Unhandled Error", "err": webhook_error()})], 1),
        ([klog("09:00:00.100000", f"sync failed: Internal error occurred: {webhook_error()}", "E")], 0),
    ],
)
def test_calls_are_counted_and_not_lines(read_one, lines, timeouts):
    assert calls(read_one("api.log", "".join(lines))) == (timeouts, 0)


def test_a_cancelled_call_is_no_failure(read_one):
    log = klog("09:00:00.100000", "Context canceled when calling webhook tag.example.com", "W")
    analysis = read_one("api.log", log + webhook_echo("09:00:00.100100", cause="context canceled"))
    assert calls(analysis) == (0, 0)
    assert analysis.report["counts"]["webhook_cancelled"] == 1


@pytest.mark.parametrize(
    ("error", "cause"),
    [
        ("net/http: request canceled (Client.Timeout exceeded while awaiting headers)", "timeout"),
        ("dial tcp 10.0.0.1:443: connect: connection refused", "connection refused"),
        ('no endpoints available for service "tag"', "no endpoints"),
        ("x509: certificate signed by unknown authority", "certificate"),
        ("EOF", "connection lost"),
        ("something new", "unknown"),
    ],
)
def test_the_cause_is_named_whatever_the_url_says(read_one, error, cause):
    [group] = read_one("api.log", webhook_warning("09:00:00.100000", cause=error)).report["webhooks"]
    assert group == {"webhook": "tag.example.com", "cause": cause, "policy": "open", "count": 1}


def test_audit_records_add_failures_only_where_no_log_covers_them(read):
    covered = audit_event(1, "2024-03-12T09:00:00.100000", responseStatus=FAILED_CLOSED)
    later = audit_event(2, "2024-03-12T11:00:00", responseStatus=FAILED_CLOSED)
    note = {"failed-open.validating.webhook.admission.k8s.io/round_0_index_0": "tag.example.com"}
    log = webhook_warning("09:00:00.100000", policy="closed")
    audit = json_lines(covered, later, audit_event(3, "2024-03-12T11:00:00", annotations=note))
    assert calls(read({"kube-apiserver.log": log, "audit.log": audit})) == (2, 1)
