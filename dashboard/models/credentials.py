"""Credentials. Only a digest of each is stored."""

from django.conf import settings
from django.db import models
from django.utils import timezone

from ingest.models import Cluster


class ApiToken(models.Model):
    name = models.CharField(max_length=100)
    digest = models.CharField(max_length=64, unique=True)
    # A token for one cluster can send it alerts and streamed evidence, and can do nothing else.
    cluster = models.ForeignKey(Cluster, models.CASCADE, null=True, related_name="tokens")
    created = models.DateTimeField(default=timezone.now)
    revoked = models.DateTimeField(null=True)


class SignInLink(models.Model):
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    digest = models.CharField(max_length=64, unique=True)
    expires = models.DateTimeField()
