import time
from typing import Any
from urllib.parse import urlsplit

from channels.db import database_sync_to_async
from channels.generic.websocket import AsyncJsonWebsocketConsumer
from django.conf import settings
from django.contrib.auth import get_user
from django.contrib.sessions.backends.db import SessionStore
from django.http import HttpRequest

from dashboard.access.permissions import Access, Permission
from dashboard.gate import header
from ingest.jobs import FLEET_GROUP, cluster_group, page_version

# A socket outlives a sign-out or the loss of a role by no more than this.
_ACCESS_KEPT_SECONDS = 5


class ChangeConsumer(AsyncJsonWebsocketConsumer):
    """Tells a page which topic changed, and nothing of what it now holds."""

    async def connect(self) -> None:
        self._cluster_id = self.scope["url_route"]["kwargs"].get("cluster_id")
        if not (self._is_from_this_site() and await self._is_admitted()):
            await self.close()
            return
        # Channels leaves the groups named here when the socket closes.
        self.groups = [FLEET_GROUP if self._cluster_id is None else cluster_group(self._cluster_id)]
        await self.channel_layer.group_add(self.groups[0], self.channel_name)
        await self.accept()
        version = await database_sync_to_async(page_version)(self._cluster_id, self._access.clusters())
        await self.send_json({"topic": "hello", "version": version})

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None, **kwargs: Any) -> None:
        """Pages have nothing to say."""

    async def dispatch(self, message: dict[str, Any]) -> None:
        # Channels would first go to a thread to tidy database connections, which a storm cannot afford.
        await (self.changed(message) if message["type"] == "changed" else super().dispatch(message))

    async def changed(self, message: dict[str, Any]) -> None:
        if time.monotonic() - self._checked > _ACCESS_KEPT_SECONDS and not await self._is_admitted():
            await self.close()
        elif any(Permission.READ in self._access.on(cluster_id) for cluster_id in message["clusters"]):
            await self.send_json({"topic": message["topic"]})

    def _is_from_this_site(self) -> bool:
        # Browsers send cookies with a socket opened by any site, and another port of this host is another site.
        origin = header(self.scope, b"origin")
        return bool(origin) and (origin == settings.SITE_URL or urlsplit(origin).netloc == header(self.scope, b"host"))

    @database_sync_to_async
    def _is_admitted(self) -> bool:
        request = HttpRequest()
        request.session = SessionStore(self.scope["cookies"].get(settings.SESSION_COOKIE_NAME))
        user: Any = get_user(request)
        self._access, self._checked = Access.of(user), time.monotonic()
        return user.is_authenticated and (
            self._cluster_id is None or Permission.READ in self._access.on(self._cluster_id)
        )
