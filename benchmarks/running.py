"""The product as the benchmarks run it: the command, and the site with its real workers."""

import io
import json
import re
import tempfile
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, redirect_stdout, suppress
from pathlib import Path
from typing import Any

from benchmarks.measuring import Run, check, run, size_of
from tests.site.servers import COMMAND, Site, descendants

PATIENCE_SECONDS = 1800
# The sweep deletes a replaced file after a minute.
_SWEPT_SECONDS = 70


def analyze(path: Path, *options: str, **environment: str) -> tuple[Run, dict[str, Any]]:
    finished = run([*COMMAND, "analyze", path, "--format=json", *options], **environment)
    return finished, json.loads(finished.output)


@contextmanager
def new_site(kind: type[Site] = Site) -> Iterator[Site]:
    with tempfile.TemporaryDirectory(prefix="planewatch-bench-") as folder:
        site = kind(Path(folder)).__enter__()
        try:
            site.api.timeout = PATIENCE_SECONDS
            until(lambda: site.api.get("/readyz").is_success)
            yield site
        finally:
            with redirect_stdout(io.StringIO()):
                site.__exit__()


def until(condition: Any, every: float = 0.1) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        check("progress", time.monotonic() < deadline, True)
        time.sleep(every)


def send(site: Site, cluster: str, paths: Sequence[Path]) -> str:
    with ExitStack() as opened:
        return site.send(cluster, {path.name: opened.enter_context(path.open("rb")) for path in paths})


def upload(site: Site, cluster: str, paths: Sequence[Path], every: float = 0.25) -> tuple[float, dict[str, Any]]:
    """The time from the first byte sent until the upload is done, and its report."""
    began = time.perf_counter()
    upload_id = send(site, cluster, paths)
    until(lambda: site.status(upload_id)["state"] in ("done", "failed"), every)
    seconds, status = time.perf_counter() - began, site.status(upload_id)
    check("outcome", (status["state"], status["error"]), ("done", ""))
    return seconds, status["report"]


def until_idle(site: Site, queue: str = "uploads", every: float = 0.3) -> None:
    """Until the jobs that follow a verdict have ended too."""
    idle = [f'planewatch_{name}{{queue="{queue}"}} 0.0' for name in ("queue_length", "jobs_running")]
    until(lambda: set(idle) <= set(site.api.get("/metrics").text.splitlines()), every)


def bytes_kept(site: Site) -> int:
    """The size of an idle site's data, without the files that only its jobs needed."""
    time.sleep(_SWEPT_SECONDS)
    return size_of(site.folder / "data")


@contextmanager
def watching_memory(site: Site) -> Iterator[list[int]]:
    """Collect the peaks of the site's processes. Workers are replaced now and then, so it looks often."""
    peaks, finished = [], threading.Event()

    def look() -> None:
        for pid in (site.process.pid, *descendants(site.process.pid)):
            with suppress(OSError, TypeError):
                peaks.append(int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) * 1024)

    def keep_looking() -> None:
        while not finished.wait(1):
            look()

    watcher = threading.Thread(target=keep_looking, daemon=True)
    watcher.start()
    try:
        yield peaks
    finally:
        finished.set()
        watcher.join()
        look()
