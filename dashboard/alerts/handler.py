"""Serves the alert webhook from a few lasting threads.

Django's own handler gives each request a new thread and a new database connection, and changes threads around each
middleware. That costs more than storing the alert.
"""

from concurrent.futures import ThreadPoolExecutor
from typing import IO, Any

from asgiref.sync import sync_to_async
from django.core.exceptions import RequestAborted
from django.core.handlers.asgi import ASGIHandler
from django.db import connection
from django.http import HttpResponseBase

from dashboard.threads import with_lasting_connection

PATH_PREFIX = "/api/v1/hooks/"


class AlertHandler(ASGIHandler):
    def __init__(self) -> None:
        self.load_middleware(is_async=False)
        # SQLite has one writer, and the others would only poll for its lock.
        threads = ThreadPoolExecutor(1 if connection.vendor == "sqlite" else 4, "alerts")
        self._respond_in_thread = sync_to_async(
            with_lasting_connection(self._respond), thread_sensitive=False, executor=threads
        )

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        try:
            body = await self.read_body(receive)
        except RequestAborted:
            return
        with body:
            response = await self._respond_in_thread(scope, body)
        await self.send_response(response, send)

    def _respond(self, scope: Any, body: IO[bytes]) -> HttpResponseBase:
        request, refusal = self.create_request(scope, body)
        response = self.get_response(request) if request else refusal
        assert response is not None
        return response
