"""Runs the site and its worker."""

import os
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import click

from planewatch.commands.site import set_up

_HOST = "127.0.0.1"


@click.command()
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True, help="0 picks a free port.")
def serve(port: int) -> None:
    """Migrate, then run the site and a worker on 127.0.0.1 until Ctrl-C."""
    listener = _listen(port)
    set_up()
    import uvicorn
    from django.conf import settings

    from dashboard.credentials import issue_sign_in_path, nobody_has_a_password
    from ingest.jobs import hand_back
    from planewatch.asgi import application

    # Django spools each request body to the temporary folder, which is often too small for a bundle.
    tempfile.tempdir = str(settings.WORK_DIR)
    address = f"http://{_HOST}:{listener.getsockname()[1]}"
    lines = [f"Planewatch keeps its data in {settings.DATA_DIR}. Ctrl-C stops it."]
    if nobody_has_a_password():
        lines.append(f"Sign in with this link, which works once: {address}{issue_sign_in_path()}")
    else:
        lines.append(f"Open {address}/")
    config = uvicorn.Config(application, log_config=None, access_log=False, timeout_graceful_shutdown=3)
    # Uvicorn raises the signal again once it has stopped, and the worker still has to be stopped after that.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), _running_worker():
        click.echo("\n".join(lines))
        uvicorn.Server(config).run([listener])
    if not settings.REDIS_URL:
        hand_back()


@click.command()
@click.option("--concurrency", type=click.IntRange(1), default=min(os.cpu_count() or 1, 4), help="Jobs run at once.")
@click.option("--until-stdin-closes", is_flag=True, hidden=True)
def worker(concurrency: int, until_stdin_closes: bool) -> None:
    """Run a Celery worker alone. `serve` already starts one."""
    set_up(migrate=False)
    from celery.exceptions import SecurityWarning

    from planewatch.celery import app

    if until_stdin_closes:
        threading.Thread(target=_die_with_parent, daemon=True).start()
    # The warning about running as root concerns pickled messages, and ours are JSON.
    warnings.simplefilter("ignore", SecurityWarning)
    options = ["--without-gossip", "--without-mingle", "--without-heartbeat", f"--concurrency={concurrency}"]
    app.start(["--quiet", "worker", *options])


def _die_with_parent() -> None:
    # The pipe closes however the parent ends. Jobs are leased, so they lose nothing to a kill.
    os.read(0, 1)
    os.killpg(0, signal.SIGKILL)


def _listen(port: int) -> socket.socket:
    try:
        return socket.create_server((_HOST, port))
    except OSError as error:
        cause = os.strerror(error.errno or 0)
        raise click.ClickException(f"Cannot listen on {_HOST}:{port}: {cause}. Choose another with --port.") from error


@contextmanager
def _running_worker() -> Iterator[None]:
    """Keep a worker running in a process group of its own, and end the whole group on the way out."""
    command = [sys.executable, "-m", "planewatch", "worker", "--until-stdin-closes"]
    stopping = threading.Event()

    def supervise() -> None:
        while not stopping.is_set():
            with subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True) as process:
                while process.poll() is None and not stopping.wait(0.5):
                    pass
                with suppress(ProcessLookupError, PermissionError):
                    os.killpg(process.pid, signal.SIGKILL)
            if not stopping.wait(1):
                click.echo(f"The worker ended with code {process.returncode}. Starting another.", err=True)

    supervisor = threading.Thread(target=supervise, daemon=True)
    supervisor.start()
    try:
        yield
    finally:
        stopping.set()
        supervisor.join()
