import os
import socket
import subprocess
import sys

import pytest

from tests.site.servers import Postgres, unavailable

PRINT_PROBE_TIMES = """
import socket
from django.db import connection
connection.ensure_connection()
with socket.fromfd(connection.connection.fileno(), socket.AF_INET, socket.SOCK_STREAM) as link:
    options = socket.TCP_KEEPIDLE, socket.TCP_KEEPINTVL, socket.TCP_KEEPCNT
    print(*(link.getsockopt(socket.IPPROTO_TCP, option) for option in options))
"""


@pytest.mark.parametrize(("query", "expected"), [("", "30 10 3"), ("?keepalives_idle=5", "5 10 3")])
def test_the_system_probes_a_silent_database_host_and_the_url_may_say_how_soon(tmp_path, query, expected):
    if not hasattr(socket, "TCP_KEEPIDLE"):
        unavailable("this system does not show a socket's keepalive times")
    with Postgres() as postgres:
        environment = {
            **os.environ,
            "DJANGO_SETTINGS_MODULE": "planewatch.settings",
            "PLANEWATCH_DATA_DIR": str(tmp_path),
            "DATABASE_URL": postgres.url + query,
        }
        printed = subprocess.check_output([sys.executable, "-c", PRINT_PROBE_TIMES], env=environment, text=True)
    assert printed.strip() == expected
