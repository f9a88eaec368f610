"""The real settings, on a data folder that is thrown away. With TEST_MODE=team, on a PostgreSQL and a Redis that are too."""

import atexit
import os
import shutil
import tempfile
from contextlib import ExitStack

from tests.site.servers import TEAM_MODE, Postgres, Redis

_folder = tempfile.mkdtemp(prefix="planewatch-tests-")
atexit.register(shutil.rmtree, _folder, ignore_errors=True)
for _name in list(os.environ):
    if _name.startswith(("PLANEWATCH_", "AWS_")) or _name in ("DATABASE_URL", "REDIS_URL"):
        del os.environ[_name]
os.environ["PLANEWATCH_DATA_DIR"] = _folder
if TEAM_MODE:
    _servers = ExitStack()
    atexit.register(_servers.close)
    os.environ["DATABASE_URL"] = _servers.enter_context(Postgres()).url
    os.environ["REDIS_URL"] = _servers.enter_context(Redis()).url

from planewatch.settings import *  # noqa: E402, F403
from planewatch.settings import DATABASES  # noqa: E402

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
if not TEAM_MODE:
    # On disk, since a job's heartbeat has a connection of its own.
    DATABASES["default"]["TEST"] = {"NAME": f"{_folder}/test.sqlite3"}
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"
# Processes that the tests start are given their own.
os.environ.pop("DATABASE_URL", None)
os.environ.pop("REDIS_URL", None)
