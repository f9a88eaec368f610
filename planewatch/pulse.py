"""A file that a worker or scheduler touches each time it has reached the database, for a container's health check."""

import os
import time
from pathlib import Path

_LOST_AFTER_SECONDS = 120


def beat() -> None:
    if path := os.environ.get("PLANEWATCH_PULSE_FILE"):
        Path(path).touch()


def is_beating() -> bool:
    path = Path(os.environ.get("PLANEWATCH_PULSE_FILE", ""))
    return path.is_file() and time.time() - path.stat().st_mtime < _LOST_AFTER_SECONDS
