"""Rows about the installation itself."""

from django.db import models
from django.utils import timezone


class WorkerSlot(models.Model):
    """A process that can run one job at a time. It renews its row for as long as it lives."""

    id = models.UUIDField(primary_key=True)
    queues = models.JSONField()
    seen = models.DateTimeField(default=timezone.now)


class Tally(models.Model):
    """A count that only grows. It is kept here so that every web process reports the same metrics."""

    name = models.CharField(max_length=50, primary_key=True)
    value = models.BigIntegerField(default=0)

    @staticmethod
    def add(name: str, amount: int = 1) -> None:
        Tally.objects.bulk_create([Tally(name=name)], ignore_conflicts=True)
        Tally.objects.filter(name=name).update(value=models.F("value") + amount)


class Hold(models.Model):
    """Keeps discarded files from being deleted while a backup copies them."""

    until = models.DateTimeField()
