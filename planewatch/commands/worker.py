"""The processes that work in the background, and their health check."""

import asyncio
import logging
import os
import shutil
import signal
import tempfile
import threading
import time
import warnings
from collections.abc import Sequence
from contextlib import closing, suppress
from importlib import import_module
from pathlib import Path

import click

from ingest.analysis.captures.partitions import usable_cores
from ingest.formats.limits import MIB
from planewatch import pulse
from planewatch.commands.site import set_up

logger = logging.getLogger(__name__)


@click.command()
@click.option("--concurrency", type=click.IntRange(1), default=min(usable_cores(), 4), help="Jobs run at once.")
@click.option("--queue", type=click.Choice(["uploads", "live"]), help="Take only uploads, or only streamed evidence.")
@click.option("--until-stdin-closes", is_flag=True, hidden=True)
def worker(concurrency: int, until_stdin_closes: bool, queue: str | None = None) -> None:
    """Run a Celery worker alone. On SIGTERM it hands its jobs back and stops."""
    set_up(migrate=False)
    from celery.exceptions import SecurityWarning
    from django.conf import settings

    from ingest.jobs.workers import QUEUES
    from planewatch.celery import app

    if until_stdin_closes:
        threading.Thread(target=_die_with_parent, daemon=True).start()
    # DuckDB spills to the temporary folder, which is often too small.
    tempfile.tempdir = str(settings.WORK_DIR)
    _wait_for_room(settings.WORK_DIR)
    if queue == "uploads":
        # On a shared host, pages and alerts come first.
        os.nice(10)
    queues = [queue] if queue else list(QUEUES)
    _follow_the_pool(queues)
    # The warning about running as root concerns pickled messages, and ours are JSON.
    warnings.simplefilter("ignore", SecurityWarning)
    options = ["--without-gossip", "--without-mingle", "--without-heartbeat", f"--concurrency={concurrency}"]
    app.start(["--quiet", "worker", *options, f"--queues={','.join(QUEUES[name] for name in queues)}"])


def _wait_for_room(folder: Path) -> None:
    """Celery's pool cannot start without writing a temporary file."""
    if shutil.disk_usage(folder).free < MIB:
        logger.warning("The worker waits, because the disk is full.")
    while shutil.disk_usage(folder).free < MIB:
        time.sleep(1)


def _follow_the_pool(queues: Sequence[str]) -> None:
    from celery import signals
    from django.db import Error

    from ingest import jobs
    from ingest.jobs import workers

    # The settings have done it, and Celery would add a handler with its own format.
    signals.setup_logging.connect(lambda **_: None, weak=False)

    def housework() -> None:
        jobs.delete_leftovers()
        pulse.beat()

    @signals.worker_process_init.connect(weak=False)
    def started(**_: object) -> None:
        workers.announce_presence(queues, housework)
        threading.Thread(target=_warm_up, daemon=True).start()

    @signals.worker_shutting_down.connect(weak=False)
    def stopping(**_: object) -> None:
        workers.stopping.value = True

    @signals.worker_process_shutdown.connect(weak=False)
    def stopped(**_: object) -> None:
        with suppress(Error):
            workers.withdraw()


def _warm_up() -> None:
    """Do now what the first job would otherwise wait for."""
    from django.db import Error, connection

    from ingest.store.catalog import site_catalog

    for module in ("duckdb", "pyarrow.compute", "pyarrow.parquet"):
        import_module(module)
    with suppress(Error), closing(connection):
        site_catalog()


def _die_with_parent() -> None:
    # The pipe closes however the parent ends. Jobs are leased, so they lose nothing to a kill.
    os.read(0, 1)
    # Only a group of its own may go with it: any other holds the process that started it.
    (os.killpg if os.getpgrp() == os.getpid() else os.kill)(os.getpid(), signal.SIGKILL)


@click.command()
def scheduler() -> None:
    """Recover lost jobs, send notifications and apply retention. `serve` does this itself."""
    set_up(migrate=False)
    from channels.db import database_sync_to_async
    from django.db import connection

    from dashboard.background import repeat, scheduled_steps

    @database_sync_to_async
    def beat() -> None:
        connection.ensure_connection()
        pulse.beat()

    async def run() -> None:
        loops = asyncio.gather(repeat(10, beat), *(repeat(*step) for step in scheduled_steps()))
        for ending in (signal.SIGTERM, signal.SIGINT):
            asyncio.get_running_loop().add_signal_handler(ending, loops.cancel)
        with suppress(asyncio.CancelledError):
            await loops

    asyncio.run(run())


@click.command()
def alive() -> None:
    """Exit 1 unless the worker or scheduler here has touched PLANEWATCH_PULSE_FILE in the last two minutes."""
    if not pulse.is_beating():
        raise click.ClickException("PLANEWATCH_PULSE_FILE is unset, missing or stale.")
