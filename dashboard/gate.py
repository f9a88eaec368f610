"""Checks a request's credentials and size before its body is read.

Django's ASGI handler spools the whole body to disk before any view or middleware runs.
"""

import json
import shutil
from collections.abc import Awaitable, Callable, Mapping
from typing import Any

from channels.db import database_sync_to_async
from django.conf import settings
from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.backends.db import SessionStore
from django.http.cookie import parse_cookie
from django.urls import reverse

from dashboard.credentials import token_for
from ingest.limits import MIB

Scope = dict[str, Any]
Receive = Callable[[], Awaitable[Mapping[str, Any]]]
Send = Callable[[Mapping[str, Any]], Awaitable[None]]
Application = Callable[..., Awaitable[None]]

NO_CREDENTIALS = "Sign in, or send a valid token as `Authorization: Bearer TOKEN`. `planewatch token create` makes one."
_ORDINARY_BODY_BYTES = 2 * MIB


def header(scope: Mapping[str, Any], name: bytes) -> str:
    return next((str(value.decode("latin-1")) for key, value in scope["headers"] if key == name), "")


class Gate:
    def __init__(self, application: Application) -> None:
        self._application = application

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        declared = int(length) if (length := header(scope, b"content-length")).isdecimal() else 0
        limit, too_large = _ORDINARY_BODY_BYTES, f"The request is larger than {_ORDINARY_BODY_BYTES:,} bytes."
        if scope["method"] == "POST" and scope["path"] in (reverse("upload"), reverse("api:create_upload")):
            if not await _has_credentials(scope):
                await _refuse(send, 401, NO_CREDENTIALS)
                return
            limit = settings.LIMITS.max_upload_bytes
            too_large = f"The upload is larger than {settings.LIMITS.describe('max_upload_bytes')} bytes."
            if declared <= limit and (shortage := _disk_shortage(declared)):
                await _refuse(send, 507, shortage)
                return
        if declared > limit:
            await _refuse(send, 413, too_large)
            return
        received = 0

        async def bounded_receive() -> Mapping[str, Any]:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received <= limit:
                return message
            await _refuse(send, 413, too_large)
            return {"type": "http.disconnect"}

        await self._application(scope, bounded_receive, send)


@database_sync_to_async
def _has_credentials(scope: Scope) -> bool:
    """A first look only. The view checks them in full."""
    session_key = parse_cookie(header(scope, b"cookie")).get(settings.SESSION_COOKIE_NAME)
    return bool(token_for(header(scope, b"authorization")) or SessionStore(session_key).get(SESSION_KEY))


def _disk_shortage(size: int) -> str:
    # The body is on disk twice for a moment: as it was spooled, and as the files taken out of it.
    if shutil.disk_usage(settings.WORK_DIR).free - 2 * size >= settings.LIMITS.min_free_disk_bytes:
        return ""
    return f"The upload would leave fewer bytes free on disk than {settings.LIMITS.describe('min_free_disk_bytes')}."


async def _refuse(send: Send, status: int, detail: str) -> None:
    body = json.dumps({"detail": detail}).encode()
    headers = [(b"content-type", b"application/json"), (b"content-length", b"%d" % len(body))]
    await send({"type": "http.response.start", "status": status, "headers": headers})
    await send({"type": "http.response.body", "body": body})
