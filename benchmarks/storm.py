"""An alert storm, while a large upload is being read and pages are open."""

import asyncio
import json
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import AsyncExitStack
from datetime import UTC, datetime

from websockets.asyncio.client import ClientConnection, connect

from benchmarks.inputs import Inputs
from benchmarks.measuring import Row, check, percentile, spoken
from benchmarks.running import new_site, send
from tests.builders import alert
from tests.operations.deployment import Team
from tests.site.servers import Site

_SECONDS, _PER_SECOND, _SOCKETS, _CLUSTERS = 60, 100, 50, 10
_NAMES = ("KubePodCrashLooping", "KubeAPIErrorBudgetBurn", "etcdHighFsyncDurations", "KubeNodeNotReady", "TargetDown")
_ATTEMPTS = 30


def alerts(inputs: Inputs) -> Iterator[Row]:
    for mode, kind in (("SQLite", Site), ("PostgreSQL", Team)):
        with new_site(kind) as site:
            for name in ("watched", *map(str, range(_CLUSTERS))):
                site.api.post("/api/v1/hooks/alertmanager", json={"alerts": [alert("Watchdog", cluster=name)]})
            upload_id = send(site, "large", sorted(inputs.large_audit.iterdir()))
            storm = _Storm(site)
            asyncio.run(storm.run())
            overlap = "throughout" if site.status(upload_id)["state"] == "running" else "for part of it"
            stored = sum(site.api.get(f"/api/v1/alerts?cluster={n}").json()["count"] - 1 for n in range(_CLUSTERS))
        check("number of alerts", stored, _SECONDS * _PER_SECOND)
        work = f"100 new alerts a second on {mode}, with 10M requests being read {overlap}"
        answers = f"p50 {spoken(percentile(storm.answers, 50))}, p99 {spoken(percentile(storm.answers, 99))}"
        yield Row(work, answers, result=f"None lost, {storm.statuses[503]:,} sent again", target="None lost")
        delay = percentile(storm.delays, 50)
        delays = f"p50 {spoken(delay)}, p99 {spoken(percentile(storm.delays, 99))}"
        yield Row("From a post to the page that shows it", delays, target="0.5 s", is_met=delay < 0.5)


class _Storm:
    """Posts keep to their schedule however slow the answers are, and each is timed from when it was due."""

    def __init__(self, site: Site) -> None:
        self._site, self._cookie = site, f"planewatch_session={site.session()}"
        self.answers: list[float] = []
        self.delays: list[float] = []
        self.statuses: Counter[int] = Counter()

    async def run(self) -> None:
        async with AsyncExitStack() as opened:
            paths = [
                "clusters/1",
                *(f"clusters/{2 + n % _CLUSTERS}" if n % 5 else "fleet" for n in range(_SOCKETS - 1)),
            ]
            watched, *others = [await opened.enter_async_context(self._socket(path)) for path in paths]
            listening = [asyncio.create_task(self._listen(socket)) for socket in others]
            began = time.perf_counter()
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(self._watch(watched, until=began + _SECONDS))
                for number in range(_SECONDS * _PER_SECOND):
                    await asyncio.sleep((due := began + number / _PER_SECOND) - time.perf_counter())
                    tasks.create_task(self._timed_post(number, due))
            check("number of sockets that closed", sum(not task.cancel() for task in listening), 0)

    def _socket(self, path: str) -> connect:
        address = f"ws://127.0.0.1:{self._site.port}/ws/{path}"
        return connect(address, origin=self._site.url, additional_headers={"Cookie": self._cookie}, proxy=None)

    async def _listen(self, socket: ClientConnection) -> None:
        async for _ in socket:
            pass

    async def _watch(self, socket: ClientConnection, until: float) -> None:
        """As a page does: wait to be told, then fetch."""
        while (began := time.perf_counter()) < until:
            name = f"Probe{len(self.delays):04}"
            await self._post(name, "watched", "probe")
            while True:
                await asyncio.wait_for(socket.recv(), 120)
                if name.encode() in (await self._request("GET /clusters/1/alerts/", f"Cookie: {self._cookie}"))[1]:
                    break
            self.delays.append(time.perf_counter() - began)
            await asyncio.sleep(1)

    async def _timed_post(self, number: int, due: float) -> None:
        await self._post(_NAMES[number // _CLUSTERS % len(_NAMES)], str(number % _CLUSTERS), f"web-{number}")
        self.answers.append(time.perf_counter() - due)

    async def _post(self, name: str, cluster: str, pod: str) -> None:
        body = json.dumps({"alerts": [alert(name, datetime.now(UTC).isoformat(), cluster=cluster, pod=pod)]})
        header = f"Authorization: {self._site.api.headers['Authorization']}"
        for attempt in range(_ATTEMPTS):
            status, _ = await self._request("POST /api/v1/hooks/alertmanager", header, body)
            self.statuses[status] += 1
            if status != 503:
                break
            await asyncio.sleep(min(0.5 * 1.5**attempt, 20))
        check("answer to an alert", status, 200)

    async def _request(self, line: str, header: str, body: str = "") -> tuple[int, bytes]:
        """By hand, since a client library would take a good part of the cores that the site is measured on."""
        reader, writer = await asyncio.open_connection("127.0.0.1", self._site.port)
        headers = [f"{line} HTTP/1.0", "Host: 127.0.0.1", header, f"Content-Length: {len(body)}"]
        writer.write("\r\n".join([*headers, "Content-Type: application/json", "", body]).encode())
        answer = await reader.read()
        writer.close()
        return int(answer.split(None, 2)[1]), answer
