"""Serves the alert webhook from one lasting thread, which stores all the deliveries that are waiting at once.

Django's own handler gives each request a new thread, a new connection and a commit, which a storm cannot afford.
"""

import asyncio
import logging
from bisect import bisect_right
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import accumulate
from os import SEEK_END
from typing import Any, NamedTuple

from asgiref.sync import sync_to_async
from django.core.exceptions import RequestAborted
from django.core.handlers.asgi import ASGIHandler
from django.core.handlers.exception import convert_exception_to_response
from django.db import connection, reset_queries
from django.http import HttpRequest, HttpResponseBase
from django.middleware.common import CommonMiddleware
from django.middleware.security import SecurityMiddleware
from django.urls import resolve

from dashboard.alerts.receiving import held_back
from dashboard.alerts.storing import store_alerts

logger = logging.getLogger(__name__)


_BATCH_BYTES = 1024**2
_SECONDS_BETWEEN_TRIES = 0.1


class _Waiting(NamedTuple):
    request: HttpRequest
    size: int
    answer: "asyncio.Future[HttpResponseBase | None]"


class AlertHandler(ASGIHandler):
    def __init__(self) -> None:
        # A sender has a token and no session, so of the middleware only the checks of host and scheme apply.
        inner: Any = convert_exception_to_response(CommonMiddleware(convert_exception_to_response(_call_view)))
        self._respond: Callable[[HttpRequest], Any] = convert_exception_to_response(SecurityMiddleware(inner))
        self._respond_in_thread = sync_to_async(
            self._respond_to_all, thread_sensitive=False, executor=ThreadPoolExecutor(1, "alerts")
        )
        self._waiting: list[_Waiting] = []
        self._worker: asyncio.Task[None] | None = None

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        try:
            body = await self.read_body(receive)
        except RequestAborted:
            return
        with body:
            request, refusal = self.create_request(scope, body)
            size = body.seek(0, SEEK_END)
            body.seek(0)
            response = await self._answer(request, size) if request else refusal
            await self.send_response(response, send)  # type: ignore[arg-type]

    async def _answer(self, request: HttpRequest, size: int) -> HttpResponseBase:
        while True:
            self._waiting.append(waiting := _Waiting(request, size, asyncio.get_running_loop().create_future()))
            if self._worker is None or self._worker.done():
                self._worker = asyncio.create_task(self._work())
            if (response := await asyncio.shield(waiting.answer)) is not None:
                return response
            await asyncio.sleep(_SECONDS_BETWEEN_TRIES)

    async def _work(self) -> None:
        while self._waiting:
            fitting = bisect_right(list(accumulate(item.size for item in self._waiting)), _BATCH_BYTES) or 1
            batch, self._waiting = self._waiting[:fitting], self._waiting[fitting:]
            try:
                responses = await self._respond_in_thread([item.request for item in batch])
            except Exception as error:
                for item in batch:
                    item.answer.set_exception(error)
            else:
                for item, response in zip(batch, responses, strict=True):
                    item.answer.set_result(response)

    def _respond_to_all(self, requests: Sequence[HttpRequest]) -> list[HttpResponseBase | None]:
        """None is for a delivery whose cluster is locked. It tries again, so that it holds up no other cluster's."""
        try:
            _check_connection()
            taken = []
            for request in requests:
                with held_back() as held:
                    taken.append((self._respond(request), held))
            arrivals = [arrival for _, held in taken for arrival in held]
            busy = store_alerts(arrivals, wait=False) if arrivals else set()
            return [None if any(item.cluster in busy for item in held) else response for response, held in taken]
        except Exception as error:
            logger.warning("Deliveries will be stored one by one, because of %r", error)
        responses = []
        for request in requests:
            _check_connection()
            responses.append(self._respond(request))
        return responses


def _check_connection() -> None:
    """The thread keeps its connection for as long as that answers."""
    reset_queries()
    if connection.connection is not None and (connection.errors_occurred or not connection.is_usable()):
        connection.close()


def _call_view(request: HttpRequest) -> Any:
    request.resolver_match = match = resolve(request.path_info)
    return match.func(request, *match.args, **match.kwargs)
