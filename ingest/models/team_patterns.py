"""Patterns that were saved in the site. They are rows, so that every host's workers see them."""

from django.db import models
from django.utils import timezone


class TeamPattern(models.Model):
    # The `id` in its YAML.
    name = models.CharField(max_length=100, unique=True)
    source = models.TextField()
    editor = models.TextField()
    # Those of its log and event signals that every stored upload has been read with, or is waiting to be.
    applied_rules = models.JSONField(default=list)
    updated = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["id"]
