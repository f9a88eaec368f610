"""Every page, with one cluster stored and with a fleet. Each has a process of its own, and they take turns."""

import os
import tempfile
from collections.abc import Iterator
from concurrent.futures import Executor, ProcessPoolExecutor
from contextlib import contextmanager
from datetime import timedelta
from functools import cache, partial
from multiprocessing import get_context
from typing import Any

from benchmarks.inputs import Inputs
from benchmarks.measuring import Row, at_most, check, side_by_side, timed

_CLUSTERS = 200
_ALERTS_EACH = 500
_ALERTS_TO_AN_INCIDENT = 10


def pages(inputs: Inputs) -> Iterator[Row]:
    alone, among = {}, {}
    with _site_with(1) as one, _site_with(_CLUSTERS) as fleet:
        for small, large in zip(_ask(one, _paths), _ask(fleet, _paths), strict=True):
            queries = _ask(one, _count_queries, small), _ask(fleet, _count_queries, large)
            seconds = side_by_side(partial(_ask, one, _time, small), partial(_ask, fleet, _time, large), rounds=25)
            alone[small], among[small] = zip(seconds, queries, strict=True)
    ranked = sorted(alone, key=lambda path: -among[path][0] / alone[path][0])
    for place, path in zip(("worst", "next"), ranked, strict=False):
        work = f"{len(alone)} pages, 200 clusters and 100,000 alerts: the {place}, `{path}`"
        yield at_most(work, among[path][0], "One cluster", alone[path][0], 2)
    grown = [path for path in alone if among[path][1] > alone[path][1]]
    yield Row(
        "Pages that make more queries with the fleet", ", ".join(grown) or "None", target="None", is_met=not grown
    )


@contextmanager
def _site_with(clusters: int) -> Iterator[Executor]:
    with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(1, get_context("spawn")) as site:
        _ask(site, _fill, folder, clusters)
        yield site


def _ask(site: Executor, function: Any, *arguments: object) -> Any:
    return site.submit(function, *arguments).result()


def _fill(folder: str, clusters: int) -> None:
    from planewatch.commands.site import set_up

    os.environ["PLANEWATCH_DATA_DIR"] = folder
    set_up()
    from dashboard.models import Alert

    for number in range(clusters):
        _add_cluster(f"cluster-{number}")
    check("number of alerts", Alert.objects.count(), clusters * _ALERTS_EACH)


def _add_cluster(name: str) -> None:
    from django.core.files.base import ContentFile
    from django.utils import timezone

    from dashboard.models import Alert, Incident, Member
    from ingest.intake.demo import SAMPLES
    from ingest.intake.uploads import receive
    from ingest.models import Job
    from ingest.tasks import run_job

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


@cache
def _client() -> Any:
    from django.contrib.auth.models import User
    from django.test import Client

    client = Client(SERVER_NAME="127.0.0.1")
    client.force_login(User.objects.create_superuser("benchmark"), "django.contrib.auth.backends.ModelBackend")
    return client


def _time(path: str) -> float:
    """Just after one cluster has changed."""
    from ingest.jobs.changes import announce

    announce(1, "evidence")
    return timed(partial(_client().get, path))


def _count_queries(path: str) -> int:
    from django.db import connection, reset_queries
    from django.test.utils import CaptureQueriesContext

    from ingest.jobs.changes import announce

    _time(path)
    announce(1, "evidence")
    reset_queries()
    with CaptureQueriesContext(connection) as queries:
        check(f"status of {path}", _client().get(path).status_code, 200)
    return len(queries)
