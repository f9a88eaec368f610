"""Every page, with one cluster stored and with a fleet. It runs in a process of its own, to count queries."""

import json
import statistics
import sys
import tempfile
from collections.abc import Iterator
from datetime import timedelta
from functools import partial
from typing import Any

from benchmarks.inputs import Inputs
from benchmarks.measuring import Row, at_most, check, run, timed

_CLUSTERS = 200
_ALERTS_EACH = 500
_ALERTS_TO_AN_INCIDENT = 10


def pages(inputs: Inputs) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        alone, among = json.loads(run([sys.executable, "-m", "benchmarks.fleet"], PLANEWATCH_DATA_DIR=folder).output)
    ranked = sorted(alone, key=lambda path: -among[path][0] / alone[path][0])
    for place, path in zip(("worst", "next"), ranked, strict=False):
        work = f"{len(alone)} pages, 200 clusters and 100,000 alerts: the {place}, `{path}`"
        yield at_most(work, among[path][0], "One cluster", alone[path][0], 2)
    grown = [path for path in alone if among[path][1] > alone[path][1]]
    yield Row(
        "Pages that make more queries with the fleet", ", ".join(grown) or "None", target="None", is_met=not grown
    )


def _add_cluster(name: str) -> None:
    from django.core.files.base import ContentFile
    from django.utils import timezone

    from dashboard.models import Alert, Incident, Member
    from ingest.demo import SAMPLES
    from ingest.models import Job
    from ingest.tasks import run_job
    from ingest.uploading import receive

    files = [
        ContentFile((SAMPLES / file).read_bytes(), file) for file in ("cert-race.tar.gz", "statefulset-journal.log")
    ]
    cluster, now = receive(name, files, "the benchmark").cluster, timezone.now()
    while job := Job.objects.filter(state="queued").order_by("id").first():
        run_job(job.pk)
    alerts = Alert.objects.bulk_create(
        Alert(
            cluster=cluster,
            fingerprint=str(number),
            name="KubePodCrashLooping",
            labels={"alertname": "KubePodCrashLooping", "pod": f"web-{number}", "severity": "warning"},
            annotations={"summary": "A pod is crash looping."},
            is_routine=False,
            starts_at=(start := now - timedelta(hours=number)),
            last_seen=start,
            ends_at=start + timedelta(minutes=20) if number >= _ALERTS_TO_AN_INCIDENT else None,
        )
        for number in range(_ALERTS_EACH)
    )
    incidents = Incident.objects.bulk_create(
        Incident(cluster=cluster, title=alert.title, state="resolved" if alert.ends_at else "open")
        for alert in alerts[::_ALERTS_TO_AN_INCIDENT]
    )
    Member.objects.bulk_create(
        Member(incident=incidents[number // _ALERTS_TO_AN_INCIDENT], alert=alert, title=alert.title)
        for number, alert in enumerate(alerts)
    )


def _paths() -> list[str]:
    from dashboard.figures.charts import CHARTS
    from dashboard.urls import cluster_pages
    from ingest.models import Finding, Upload

    screens = [str(page.pattern) for page in cluster_pages if str(page.pattern) not in ("delete/", "audit.csv")]
    upload, finding = Upload.objects.earliest("created"), Finding.objects.earliest("id")
    return [
        *("/", "/patterns/", f"/patterns/{finding.pattern}/", "/settings/users/", "/settings/tokens/", "/incidents/1/"),
        *(f"/uploads/{upload.pk}/", f"/uploads/{upload.pk}/files/0/", f"/clusters/1/findings/{finding.key}/"),
        *(f"/clusters/1/{screen}" for screen in screens if "<" not in screen),
        *(f"/clusters/1/figures/{name}.json" for name in CHARTS),
    ]


def _measure(client: Any, path: str) -> tuple[float, int]:
    from django.db import connection, reset_queries
    from django.test.utils import CaptureQueriesContext

    from ingest.changes import announce

    def after_a_change() -> float:
        announce(1, "evidence")
        return timed(partial(client.get, path))

    after_a_change()
    announce(1, "evidence")
    reset_queries()
    with CaptureQueriesContext(connection) as queries:
        check(f"status of {path}", client.get(path).status_code, 200)
    count = len(queries)
    return statistics.median(after_a_change() for _ in range(25)), count


def _main() -> None:
    from planewatch.commands.site import set_up

    set_up()
    from django.contrib.auth.models import User
    from django.test import Client

    from dashboard.models import Alert

    client = Client(SERVER_NAME="127.0.0.1")
    client.force_login(User.objects.create_superuser("benchmark"), "django.contrib.auth.backends.ModelBackend")
    _add_cluster("first")
    alone = {path: _measure(client, path) for path in _paths()}
    for number in range(1, _CLUSTERS):
        _add_cluster(f"cluster-{number}")
    check("number of alerts", Alert.objects.count(), _CLUSTERS * _ALERTS_EACH)
    print(json.dumps([alone, {path: _measure(client, path) for path in alone}]))


if __name__ == "__main__":
    _main()
