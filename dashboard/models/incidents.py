from django.db import models
from django.utils import timezone

from dashboard.models.alerts import Alert
from ingest.models import Cause, Cluster, Finding
from patterns.signals import Citation


class Incident(models.Model):
    class State(models.TextChoices):
        OPEN = "open"
        ACKNOWLEDGED = "acknowledged"
        MITIGATED = "mitigated"
        RESOLVED = "resolved"

    cluster = models.ForeignKey(Cluster, models.CASCADE, related_name="incidents")
    title = models.TextField()
    state = models.CharField(max_length=15, choices=State, default=State.OPEN)
    owner = models.TextField(default="")
    opened = models.DateTimeField(default=timezone.now)
    # That of its strongest finding or cause which nobody has marked wrong. Empty while it has only alerts.
    verdict = models.CharField(max_length=10, default="")
    merged_into = models.ForeignKey("self", models.CASCADE, null=True, related_name="+")

    @classmethod
    def of(cls, cluster: Cluster) -> models.QuerySet["Incident"]:
        return cls.objects.filter(cluster=cluster, merged_into=None)

    @property
    def tone(self) -> str:
        return {"open": "bad", "acknowledged": "warn", "mitigated": "info", "resolved": "good"}[self.state]


class Member(models.Model):
    """An alert, a finding or a cause in its incident. It outlives a finding or a cause whose evidence was deleted."""

    incident = models.ForeignKey(Incident, models.CASCADE, related_name="members")
    alert = models.OneToOneField(Alert, models.CASCADE, null=True, related_name="member")
    finding = models.OneToOneField(Finding, models.SET_NULL, null=True, related_name="member")
    cause = models.OneToOneField(Cause, models.SET_NULL, null=True, related_name="member")
    title = models.TextField()
    reason = models.TextField()
    judgement = models.CharField(max_length=5, default="")

    class Meta:
        ordering = ["id"]


class Entry(models.Model):
    """One line of an incident's history: a change, a note, or a pinned line of evidence. Never edited."""

    incident = models.ForeignKey(Incident, models.CASCADE, related_name="entries")
    time = models.DateTimeField(default=timezone.now)
    author = models.TextField()
    kind = models.CharField(max_length=10)
    text = models.TextField()
    path = models.TextField(default="")
    file_id = models.TextField(default="")
    line = models.BigIntegerField(null=True)

    class Meta:
        ordering = ["time", "id"]

    @property
    def citation(self) -> Citation:
        return Citation(self.path, self.line or 0, self.text, self.file_id)


class Notification(models.Model):
    """A message that is owed. The row is written with the change that it tells of, and sent afterwards."""

    incident = models.ForeignKey(Incident, models.CASCADE, related_name="notifications")
    occasion = models.CharField(max_length=10)
    payload = models.JSONField()
    attempts = models.SmallIntegerField(default=0)
    # When to try next. Null once it is sent or given up.
    due = models.DateTimeField(null=True, default=timezone.now, db_index=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["incident", "occasion"], name="one_notification_per_occasion")]
