"""Inputs with very many signals or findings, and how long alerts wait while they are ingested."""

import itertools
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from benchmarks.inputs import Inputs
from benchmarks.measuring import Row, at_most, check, side_by_side, spoken
from benchmarks.running import new_site, send, upload
from tests.builders import alert, json_lines, webhook_warning
from tests.site.servers import Site
from tests.stories import clock, failing_webhook, refused_create


def many_webhooks(count: int) -> str:
    return "".join(
        webhook_warning(clock(second * 40 + number / count), f"hook-{number}.example.com", policy="closed")
        for second in range(3)
        for number in range(count)
    )


def many_pods(count: int) -> str:
    """One webhook's events, each on a pod of its own."""
    events = (refused_create(2) for _ in range(count))
    return json_lines(
        *(
            {
                **item,
                "metadata": {"name": f"e{n}", "namespace": "shop"},
                "involvedObject": {"kind": "Pod", "name": f"p{n}"},
            }
            for n, item in enumerate(events)
        )
    )


def many_seconds(count: int) -> str:
    return "".join(f"{item['log']}\n" for item in failing_webhook(0, count))


FLOODS: dict[str, tuple[Callable[[int], str], str, int]] = {
    "5,000 failing webhooks": (many_webhooks, "kube-apiserver.log", 5000),
    "one webhook's events on 10,000 pods": (many_pods, "events.json", 10_000),
    "a webhook failing each second for a day": (many_seconds, "kube-apiserver.log", 86_400),
}


def ingest(inputs: Inputs) -> Iterator[Row]:
    clusters = (f"cluster-{number}" for number in itertools.count())

    def uploading(path: Path) -> float:
        seconds, report = upload(site, next(clusters), [path], every=0.05)
        check("findings", len(report["findings"]), 1)
        return seconds

    with new_site() as site, tempfile.TemporaryDirectory() as folder:
        waits = []
        for title, (make, name, count) in FLOODS.items():
            tenth, whole = Path(folder, f"tenth-{name}"), Path(folder, f"whole-{name}")
            tenth.write_text(make(count // 10))
            whole.write_text(make(count))
            short, long = side_by_side(partial(uploading, tenth), partial(uploading, whole))
            yield at_most(f"Upload, {title}", long, "A tenth", short, 12)
            waits += _alert_waits(site, next(clusters), [whole])
        waits += _alert_waits(site, next(clusters), [inputs.bundle_archive])
        waits += _alert_waits(site, next(clusters), sorted(inputs.audit.iterdir()))
    work = f"The slowest of {len(waits):,} alerts, sent during those uploads, a must-gather and 1M requests"
    yield Row(work, spoken(max(waits)), target="2 s", is_met=max(waits) <= 2)


def _alert_waits(site: Site, cluster: str, paths: list[Path]) -> list[float]:
    """The alerts are for the cluster that is being ingested, whose lock they need too."""
    upload_id, waits = send(site, cluster, paths), []
    for number in range(20_000):
        began = time.perf_counter()
        delivery = {"alerts": [alert("Custom", cluster=cluster, pod=str(number))]}
        site.api.post("/api/v1/hooks/alertmanager", json=delivery).raise_for_status()
        waits.append(time.perf_counter() - began)
        if site.status(upload_id)["state"] in ("done", "failed"):
            break
        time.sleep(0.05)
    check("outcome", site.status(upload_id)["state"], "done")
    return waits
