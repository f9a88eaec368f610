"""Sends each kind of ASGI connection to its handler."""

from typing import Any

from channels.routing import ProtocolTypeRouter, URLRouter
from channels.sessions import CookieMiddleware
from django.urls import path

from dashboard.background import lifespan
from dashboard.consumers import ChangeConsumer
from dashboard.gate import Application, Gate


def route(django_application: Application) -> ProtocolTypeRouter:
    changes: Any = ChangeConsumer.as_asgi()
    sockets: list[Any] = [path("ws/fleet", changes), path("ws/clusters/<int:cluster_id>", changes)]
    return ProtocolTypeRouter(
        {"http": Gate(django_application), "websocket": CookieMiddleware(URLRouter(sockets)), "lifespan": lifespan}
    )
