"""Patterns that were saved in the site. They are rows, so that every host's workers see them."""

from django.db import models
from django.utils import timezone


class TeamPattern(models.Model):
    # The `id` in its YAML.
    name = models.CharField(max_length=100, unique=True)
    source = models.TextField()
    editor = models.TextField()
    updated = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["id"]
