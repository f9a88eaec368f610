"""How long a streamed line takes to be matched, in a new cluster and in one with a long history."""

import itertools
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from functools import partial

from benchmarks.inputs import Inputs
from benchmarks.measuring import Row, side_by_side, spoken, timed
from benchmarks.running import new_site, until_idle, upload
from tests.builders import webhook_warning


def delay(inputs: Inputs) -> Iterator[Row]:
    seconds = itertools.count()
    with new_site() as site:

        def stream(cluster: str) -> None:
            time = datetime(2025, 3, 20, tzinfo=UTC) + timedelta(seconds=next(seconds))
            line = webhook_warning(f"{time:%H:%M:%S.%f}", day=f"{time:%m%d}", name="new.example.com")
            record = {"date": time.isoformat(), "log": line, "kubernetes": {"container_name": "kube-apiserver"}}
            site.api.post("/api/v1/streams/logs", params={"cluster": cluster}, json=[record]).raise_for_status()
            until_idle(site, "live", every=0.05)

        upload(site, "old", [inputs.bundle_archive])
        upload(site, "old", sorted(inputs.audit.iterdir()))
        until_idle(site)
        new, old = side_by_side(*(partial(timed, partial(stream, name)) for name in ("new", "old")), rounds=5)
    yield Row("A streamed line matched, beside a must-gather and 1M requests", spoken(old), f"Alone: {spoken(new)}")
