"""Sends records to the server in batches, and holds on to them through an outage."""

import json
import logging
import queue
import time
from collections.abc import Sequence
from typing import Any

import requests

logger = logging.getLogger(__name__)

_BATCH_BYTES = 2 * 1024**2
_GATHER_SECONDS = 1.0
_LONGEST_WAIT_SECONDS = 30


class RefusedError(Exception):
    """The server does not accept the token or the address, so no retry can help."""


class Pusher:
    def __init__(self, url: str, token: str, cluster: str) -> None:
        self._url, self._cluster = url, cluster
        self._session = requests.Session()
        self._session.headers.update({"Authorization": f"Bearer {token}", "Content-Type": "application/x-ndjson"})
        # When this is full the watches wait. They later resume or list afresh, so no state is lost.
        self._waiting: queue.Queue[str] = queue.Queue(20_000)

    def put(self, records: Sequence[dict[str, Any]]) -> None:
        """Queue records that are to be sent together."""
        self._waiting.put("".join(json.dumps(record) + "\n" for record in records))

    def run(self) -> None:
        while True:
            self.send(self._gather())

    def send(self, body: bytes) -> None:
        delay = 1
        while fault := self._post(body):
            logger.warning("The server did not take a batch (%s). Trying again in %s s.", fault, delay)
            time.sleep(delay)
            delay = min(delay * 2, _LONGEST_WAIT_SECONDS)

    def _gather(self) -> bytes:
        parts = [self._waiting.get()]
        size, deadline = len(parts[0]), time.monotonic() + _GATHER_SECONDS
        while size < _BATCH_BYTES:
            try:
                parts.append(self._waiting.get(timeout=max(deadline - time.monotonic(), 0)))
            except queue.Empty:
                break
            size += len(parts[-1])
        return "".join(parts).encode()

    def _post(self, body: bytes) -> str:
        """Return the fault, if it is one that may pass."""
        try:
            response = self._session.post(
                self._url, params={"cluster": self._cluster}, data=body, timeout=120, allow_redirects=False
            )
        except requests.RequestException as error:
            return type(error).__name__
        if response.status_code >= 500 or response.status_code == 429:
            return f"HTTP {response.status_code}"
        if response.status_code in (400, 413) and body:
            logger.error(
                "The server refused a batch of %s records, which is lost: %s", body.count(b"\n"), response.text[:500]
            )
        elif response.status_code != 200:
            raise RefusedError(f"{self._url} answered {response.status_code}: {response.text[:500]}")
        return ""
