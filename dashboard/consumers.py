from typing import Any
from urllib.parse import urlsplit

from channels.db import database_sync_to_async
from channels.generic.websocket import AsyncJsonWebsocketConsumer

from dashboard.gate import header
from ingest.changes import FLEET_GROUP, cluster_group, page_version


class ChangeConsumer(AsyncJsonWebsocketConsumer):
    """Tells a page which topic changed, and nothing of what it now holds."""

    async def connect(self) -> None:
        user = self.scope.get("user")
        # Browsers send cookies with a socket opened by any site, and another port of this host is another site.
        same_origin = urlsplit(header(self.scope, b"origin")).netloc == header(self.scope, b"host")
        if not (user and user.is_authenticated and same_origin):
            await self.close()
            return
        cluster_id = self.scope["url_route"]["kwargs"].get("cluster_id")
        # Channels leaves the groups named here when the socket closes.
        self.groups = [FLEET_GROUP if cluster_id is None else cluster_group(cluster_id)]
        await self.channel_layer.group_add(self.groups[0], self.channel_name)
        await self.accept()
        await self.send_json({"topic": "hello", "version": await database_sync_to_async(page_version)(cluster_id)})

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None, **kwargs: Any) -> None:
        """Pages have nothing to say."""

    async def changed(self, message: dict[str, str]) -> None:
        await self.send_json({"topic": message["topic"]})
