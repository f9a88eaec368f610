"""What a cluster's uploads add up to, with anything that two of them hold counted once. Evaluating rewrites these."""

from functools import cached_property

import msgspec
from django.db import models
from django.utils import timezone

from ingest.analysis.diagnosis import answer
from ingest.models.evidence import Cited, Written
from ingest.models.uploads import Cluster, Upload
from patterns import findings


class Crash(Cited, Written):
    cluster = models.ForeignKey(Cluster, models.CASCADE, related_name="crashes")
    time = models.DateTimeField(null=True)
    fingerprint = models.CharField(max_length=32, db_index=True)
    message = models.TextField()
    function = models.TextField()
    # What was running at the time, such as "Kubernetes 1.24.3".
    release = models.TextField(default="")
    frames = models.JSONField()
    frame_lines = models.JSONField()


class WebhookFailure(Cited):
    """The calls to one webhook that failed for one cause in one second."""

    cluster = models.ForeignKey(Cluster, models.CASCADE, related_name="webhook_failures")
    time = models.DateTimeField(null=True)
    node = models.TextField()
    webhook = models.TextField()
    cause = models.TextField()
    policy = models.TextField()
    count = models.BigIntegerField()

    class Meta:
        indexes = [models.Index(fields=["cluster", "time"])]


class Occurrence(Cited):
    """A signal that a screen shows, of a kind that has no table of its own."""

    cluster = models.ForeignKey(Cluster, models.CASCADE, related_name="occurrences", db_index=False)
    kind = models.TextField()
    time = models.DateTimeField(null=True)
    node = models.TextField()
    count = models.BigIntegerField()
    fields = models.JSONField()

    class Meta:
        indexes = [models.Index(fields=["cluster", "kind", "time"])]


class AuditRollup(Cited):
    """One server's requests of one minute that ended with one code. It cites the first of them."""

    cluster = models.ForeignKey(Cluster, models.CASCADE, related_name="audit_rollups")
    time = models.DateTimeField()
    server = models.TextField()
    node = models.TextField()
    code = models.SmallIntegerField()
    count = models.BigIntegerField()

    class Meta:
        indexes = [models.Index(fields=["cluster", "time"])]


class DerivedHours(models.Model):
    """Digests of what the slices and the tables above were worked out from, each with the hours that it bears on."""

    cluster = models.OneToOneField(Cluster, models.CASCADE, primary_key=True, related_name="+")
    digests = models.JSONField(default=dict)


class Finding(models.Model):
    """Keeps its key through re-analysis. One that no longer matches is withdrawn, so that links to it still open."""

    cluster = models.ForeignKey(Cluster, models.CASCADE, related_name="findings")
    key = models.CharField(max_length=32)
    pattern = models.CharField(max_length=100)
    verdict = models.CharField(max_length=10)
    position = models.IntegerField()
    withdrawn = models.BooleanField(default=False)
    past = models.BooleanField(db_default=False)
    # The key of the finding that led to this one.
    caused_by = models.CharField(max_length=32, db_default="")
    start = models.DateTimeField(null=True)
    end = models.DateTimeField(null=True)
    created = models.DateTimeField(default=timezone.now)
    document = models.JSONField()
    uploads = models.ManyToManyField(Upload, related_name="findings")

    class Meta:
        ordering = ["position"]
        constraints = [models.UniqueConstraint(fields=["cluster", "key"], name="one_finding_per_key")]

    @cached_property
    def detail(self) -> findings.Finding:
        return msgspec.convert(self.document, findings.Finding)


class Diagnosis(models.Model):
    cluster = models.OneToOneField(Cluster, models.CASCADE, primary_key=True, related_name="+")
    document = models.JSONField()

    @cached_property
    def detail(self) -> answer.Diagnosis:
        return msgspec.convert(self.document, answer.Diagnosis)


class Cause(models.Model):
    """A cause that was serious enough for an incident. It is withdrawn once the diagnosis no longer gives it."""

    cluster = models.ForeignKey(Cluster, models.CASCADE, related_name="causes")
    withdrawn = models.BooleanField(default=False)
    document = models.JSONField()
    uploads = models.ManyToManyField(Upload, related_name="causes")

    class Meta:
        ordering = ["id"]

    @cached_property
    def detail(self) -> answer.Cause:
        return msgspec.convert(self.document, answer.Cause)
