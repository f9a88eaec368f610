from datetime import datetime, timedelta

from django.conf import settings
from django.db import models
from django.utils import timezone

from ingest.models import Cluster


class Alert(models.Model):
    """What has been delivered about one set of labels with one start time.

    Prometheus replicas start the same alert at slightly different times. The earliest row then stands for the episode,
    and the others are its copies. `ends_at` and `last_seen` of that row speak for them all.
    """

    cluster = models.ForeignKey(Cluster, models.CASCADE, related_name="alerts", db_index=False)
    fingerprint = models.CharField(max_length=32)
    starts_at = models.DateTimeField()
    name = models.TextField()
    labels = models.JSONField()
    annotations = models.JSONField()
    # A heartbeat or a mere notice. It is kept, and opens no incident.
    is_routine = models.BooleanField()
    reported_end = models.DateTimeField(null=True)
    resolution_seen = models.DateTimeField(null=True)
    # How many alerts the sender left out of the last delivery that held this one.
    truncated = models.BigIntegerField(default=0)
    copy_of = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")
    ends_at = models.DateTimeField(null=True)
    last_seen = models.DateTimeField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["cluster", "fingerprint", "starts_at"], name="one_alert_per_start")
        ]
        indexes = [models.Index(fields=["cluster", "starts_at"])]

    @classmethod
    def episodes(cls, cluster: Cluster) -> models.QuerySet["Alert"]:
        return cls.objects.filter(cluster=cluster, copy_of=None)

    @staticmethod
    def stale_before() -> datetime:
        return timezone.now() - timedelta(hours=settings.ALERT_STALE_HOURS)

    @property
    def status(self) -> str:
        return "resolved" if self.ends_at else "firing"

    @property
    def stale(self) -> bool:
        """It has stopped repeating without being resolved, so its state is unknown."""
        return not self.ends_at and self.last_seen < self.stale_before()

    @property
    def severity(self) -> str:
        return str(self.labels.get("severity", ""))

    @property
    def node(self) -> str:
        return str(self.labels.get("node", ""))

    @property
    def summary(self) -> str:
        return next(filter(None, map(self.annotations.get, ("summary", "message", "description"))), "")

    @property
    def title(self) -> str:
        subject = next(filter(None, map(self.labels.get, ("name", "pod", "node", "instance"))), "")
        return f"{self.name} ({subject})" if subject else self.name
