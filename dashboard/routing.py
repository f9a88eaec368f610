"""Sends each kind of ASGI connection to its handler."""

from typing import Any

from channels.routing import ProtocolTypeRouter, URLRouter
from channels.sessions import CookieMiddleware
from django.urls import path

from dashboard.alerts.handler import AlertHandler
from dashboard.background import lifespan
from dashboard.consumers import ChangeConsumer
from dashboard.gate import Application, Gate, Receive, Scope, Send, is_alert_delivery


def route(django_application: Application) -> ProtocolTypeRouter:
    alerts = AlertHandler()

    async def http(scope: Scope, receive: Receive, send: Send) -> None:
        await (alerts if is_alert_delivery(scope) else django_application)(scope, receive, send)

    changes: Any = ChangeConsumer.as_asgi()
    sockets: list[Any] = [path("ws/fleet", changes), path("ws/clusters/<int:cluster_id>", changes)]
    return ProtocolTypeRouter(
        {"http": Gate(http), "websocket": CookieMiddleware(URLRouter(sockets)), "lifespan": lifespan}
    )
