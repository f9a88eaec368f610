"""Tells a configured webhook when an incident opens, and when its verdict rises."""

import html
import logging
import uuid
from datetime import timedelta
from typing import Any

import requests
from django.conf import settings
from django.urls import reverse
from django.utils import timezone

from dashboard.models import Incident, Notification

logger = logging.getLogger(__name__)

_MOST_ATTEMPTS = 14
_TIMEOUT_SECONDS = 10


def owe(incident: Incident, occasion: str) -> None:
    if not settings.NOTIFY_URL or incident.cluster.example:
        return
    # A verdict that the opening message gave is no news when it comes back.
    if occasion != "opened" and incident.notifications.filter(payload__verdict=occasion).exists():
        return
    payload = {
        "id": str(uuid.uuid4()),
        "event": "opened" if occasion == "opened" else "verdict",
        "incident": incident.pk,
        "cluster": incident.cluster.name,
        "title": incident.title,
        "verdict": incident.verdict,
        "url": settings.SITE_URL and settings.SITE_URL + reverse("incident", args=[incident.pk]),
    }
    incident.notifications.get_or_create(occasion=occasion, defaults={"payload": payload})


def send_due() -> None:
    for notification in Notification.objects.filter(due__lte=timezone.now()).order_by("id")[:20]:
        # Claimed for longer than a send can take, so that no other web process sends it too.
        unclaimed = Notification.objects.filter(
            pk=notification.pk, attempts=notification.attempts, due=notification.due
        )
        attempts = notification.attempts + 1
        if not unclaimed.update(attempts=attempts, due=timezone.now() + timedelta(seconds=6 * _TIMEOUT_SECONDS)):
            continue
        fault = _post(notification.payload)
        retry = timezone.now() + timedelta(seconds=2**attempts) if fault and attempts < _MOST_ATTEMPTS else None
        Notification.objects.filter(pk=notification.pk).update(due=retry)
        if fault:
            logger.warning("Notification %s was not delivered: %s", notification.pk, fault)
        if fault and not retry:
            text = f"A notification could not be delivered in {attempts} tries: {fault}."
            notification.incident.entries.create(author="Planewatch", kind="change", text=text)


def _post(payload: dict[str, Any]) -> str:
    """Return what went wrong, if anything, in words that leave out the URL. It is a credential."""
    body = payload if settings.NOTIFY_FORMAT == "plain" else _for_slack(payload)
    try:
        response = requests.post(settings.NOTIFY_URL, json=body, timeout=_TIMEOUT_SECONDS, allow_redirects=False)
    except requests.RequestException as error:
        return type(error).__name__
    return "" if 200 <= response.status_code < 300 else f"HTTP {response.status_code}"


def _for_slack(payload: dict[str, Any]) -> dict[str, Any]:
    news = "opened" if payload["event"] == "opened" else f"is now {payload['verdict']}"
    verdict = f" ({payload['verdict']})" if payload["event"] == "opened" and payload["verdict"] else ""
    # Escaped, or an alert's label could mention a whole channel.
    text = html.escape(
        f"Incident {payload['incident']} on {payload['cluster']} {news}: {payload['title']}{verdict}", quote=False
    )
    return {"text": f"{text} {payload['url']}".rstrip(), "mrkdwn": False}
