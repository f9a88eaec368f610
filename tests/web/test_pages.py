import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.builders import (
    AUDIT_STACK,
    STAGED_MUST_GATHER,
    audit_event,
    event,
    json_lines,
    klog,
    pod,
    webhook_warning,
    yaml_list,
)

HOSTILE = "<img src=x onerror=alert(1)>"


def links(page):
    return {
        link.replace("&amp;", "&").partition("#")[0]
        for link in re.findall(r'(?:href|data-figure|hx-get)="(/(?!static|api)[^"]*)"', page)
    }


@pytest.mark.slow
def test_every_link_opens_and_a_bundles_text_stays_text(ingest, user):
    log = webhook_warning("09:14:02.100000", name="<b>x</b>", cause=f"{HOSTILE} timed out") + AUDIT_STACK
    log += json_lines(audit_event(user=HOSTILE, userAgent=HOSTILE, requestURI=HOSTILE, code=500))
    objects = yaml_list(pod(HOSTILE, node=HOSTILE, restarts=1), event(message=HOSTILE, reason=HOSTILE))
    ingest(
        {f"{HOSTILE}.log": log, "o.yaml": objects, "bad.yaml": "a: [", "mg.tgz": STAGED_MUST_GATHER.read_bytes()},
        HOSTILE,
    )
    seen, waiting = set(), {"/"}
    while waiting:
        seen.add(url := waiting.pop())
        response = user.get(url)
        assert response.status_code == 200, url
        if response.streaming:
            continue
        assert HOSTILE not in response.text, url
        assert "<b>x" not in response.text, url
        if "/figures/" in url:
            assert "<img" not in str(response.json()), url
        if "?" not in url:
            waiting |= links(response.text) - seen
    assert any("/findings/" in url for url in seen)
    assert any("/files/" in url for url in seen)


def test_what_was_not_collected_is_not_shown_as_healthy(ingest, user):
    page = user.get(f"/clusters/{ingest({'stack.log': AUDIT_STACK}).cluster_id}/")
    assert "kubectl get pods -A -o yaml" in page.text
    assert {source.name for source in page.context["sources"].values() if not source.files} >= {
        "pods",
        "events",
        "audit",
    }


def test_the_viewer_opens_a_page_around_the_line(ingest, user):
    upload = ingest({"big.log": "".join(klog("09:00:00.000000", f"line {n} {'x' * 80}") for n in range(1, 9001))})
    url = f"/uploads/{upload.pk}/files/0/"
    rows = user.get(url, {"line": 7000}).context["rows"]
    assert len(rows) == 400
    assert all(f"line {number} " in text for number, text, _ in rows)
    assert rows[0][0] < 7000 < rows[-1][0]
    assert "Give a line from 1 to 9,000." in user.get(url, {"line": "9001"}).text


def test_a_secret_in_a_list_is_never_shown(ingest, user):
    secret = {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "s"}, "data": {"anything": "c2VjcmV0"}}
    upload = ingest({"all.yaml": yaml_list(secret, pod()), "secret.yaml": yaml_list(secret)})
    pages = [user.get(f"/uploads/{upload.pk}/files/{number}/").text for number in (0, 1)]
    assert "nodeName" in pages[0]
    assert not any("c2VjcmV0" in page for page in pages)


def test_the_fleet_puts_the_worst_first_in_a_fixed_number_of_queries(ingest, user):
    ingest({"p.yaml": yaml_list(pod())}, "a-quiet")
    with CaptureQueriesContext(connection) as few:
        user.get("/")
    ingest({"p.yaml": yaml_list(pod(waiting="CrashLoopBackOff"))}, "b-looping")
    ingest({"stack.log": AUDIT_STACK}, "c-crashed")
    with CaptureQueriesContext(connection) as more:
        rows = user.get("/").context["clusters"].page
    assert [row.name for row in rows] == ["c-crashed", "b-looping", "a-quiet"]
    assert len(more) == len(few)
