"""The site as a team runs it: compose.yaml's commands as plain processes, each with a data folder of its own."""

import os
import signal
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import httpx
import ryaml

from tests.site.servers import Postgres, Redis, Site, descendants, is_listening, signal_all, wait_for

ROOT = Path(__file__).parents[2]
SERVICES = ryaml.loads((ROOT / "compose.yaml").read_text())["services"]
QUICK_TO_RECOVER = {"PLANEWATCH_JOB_LEASE_SECONDS": "4", "PLANEWATCH_SHARE_BYTES": "100000"}


def kill(pids):
    signal_all(pids, signal.SIGKILL)


class Embedded(Site):
    """`planewatch serve`, with the same handles as `Team`."""

    def kill_workers(self):
        kill(self.worker_processes())

    def kill_web(self):
        self.stop(signal.SIGKILL)
        self.start()

    def logs(self):
        return self.log.read_text()


class Team(Site):
    def __init__(self, folder, **environment):
        shared = {"PLANEWATCH_SECRET_KEY": os.urandom(40).hex(), "PLANEWATCH_FILES_DIR": str(folder / "data/files")}
        super().__init__(folder, **{**shared, **environment})
        self.running = {}

    def __enter__(self):
        with ExitStack() as servers:
            self.postgres = servers.enter_context(Postgres(is_empty=self.is_new))
            self.redis = servers.enter_context(Redis())
            self.environment |= {"DATABASE_URL": self.postgres.url, "REDIS_URL": self.redis.url}
            servers.callback(self.stop)
            super().__enter__()
            self._servers = servers.pop_all()
        return self

    def start(self):
        assert self.launch("migrate").wait(120) == 0, self.logs()
        for name in ("web", "worker", "live-worker", "scheduler"):
            self.launch(name)
        self.wait_until_ready()

    def stop(self):
        for process in self.running.values():
            process.terminate()
        return {name: process.wait(60) for name, process in self.running.items()}

    def environment_of(self, name):
        host = self.folder / "data" / name
        return {
            **self.environment,
            "PLANEWATCH_DATA_DIR": str(host),
            "PLANEWATCH_PULSE_FILE": str(self.folder / f"{name}.pulse"),
        }

    def local(self, command):
        """The container's own addresses become loopback and a free port, and its programs those of this Python."""
        program, *arguments = command
        arguments = [item.replace("0.0.0.0", "127.0.0.1").replace("8000", str(self.port)) for item in arguments]
        return [str(Path(sys.executable).with_name(program)), *arguments]

    def launch(self, service, name=None, *options):
        with self.log.open("a") as log:
            process = self.running[name or service] = subprocess.Popen(
                [*self.local(SERVICES[service]["command"]), *options],
                env=self.environment_of(name or service),
                stdout=subprocess.DEVNULL,
                stderr=log,
            )
        return process

    def end(self, name):
        process = self.running.pop(name)
        process.terminate()
        return process.wait(60)

    def wait_until_ready(self):
        wait_for(lambda: is_listening(self.port) and self.readiness().status_code == 200, "readiness")

    def readiness(self):
        return httpx.get(f"{self.url}/readyz", timeout=60, trust_env=False)

    def worker_processes(self):
        return [pid for name in ("worker", "live-worker") for pid in descendants(self.running[name].pid)]

    def kill_workers(self):
        self._kill_and_restart("worker")

    def kill_web(self):
        self._kill_and_restart("web")
        wait_for(lambda: is_listening(self.port), "the site")

    def logs(self):
        return self.log.read_text()

    def _kill_and_restart(self, name):
        process = self.running[name]
        kill([process.pid, *descendants(process.pid)])
        process.wait()
        self.launch(name)
