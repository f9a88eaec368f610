"""The real settings, on a data folder that is thrown away."""

import atexit
import os
import shutil
import tempfile

_folder = tempfile.mkdtemp(prefix="planewatch-tests-")
atexit.register(shutil.rmtree, _folder, ignore_errors=True)
for _name in list(os.environ):
    if _name.startswith("PLANEWATCH_") or _name in ("DATABASE_URL", "REDIS_URL"):
        del os.environ[_name]
os.environ["PLANEWATCH_DATA_DIR"] = _folder

from planewatch.settings import *  # noqa: E402, F403
from planewatch.settings import DATABASES  # noqa: E402

# On disk, since a job's heartbeat has a connection of its own.
DATABASES["default"]["TEST"] = {"NAME": f"{_folder}/test.sqlite3"}
DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"
