"""What lets an evaluation redo only the part of a cluster that has changed."""

from django.db import models

from ingest.models.uploads import Cluster, Upload


class PendingChange(models.Model):
    """Says what has changed in a cluster's evidence. The evaluation that takes account of it deletes it."""

    cluster = models.ForeignKey(Cluster, models.CASCADE, related_name="pending_changes")
    upload = models.ForeignKey(Upload, models.SET_NULL, null=True, related_name="pending_changes")
    # Pairs of a start and an end, in seconds from the epoch.
    periods = models.JSONField(default=list)
    # The objects that have a new copy. Null if any may have.
    api_objects = models.JSONField(null=True)


class MergedSlice(models.Model):
    """Ten minutes of a cluster's log and audit signals, each counted once. It can be worked out again at any time."""

    cluster = models.ForeignKey(Cluster, models.CASCADE, related_name="slices", db_index=False)
    start = models.DateTimeField()
    # The signals with their long runs folded, and those runs in full.
    summary = models.BinaryField()
    runs = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["cluster", "start"], name="one_slice_per_start")]
