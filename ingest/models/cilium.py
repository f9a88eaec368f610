"""Cilium's identities and their users, as each upload captured them. `ingest.formats.facts` describes the fields."""

from django.db import models

from ingest.models.objects import ObjectState


class Identity(ObjectState):
    number = models.BigIntegerField()
    labels = models.TextField()
    namespace = models.TextField()


class IdentityClaim(ObjectState):
    number = models.BigIntegerField()
    labels = models.TextField()
    namespace = models.TextField()
    node_ip = models.TextField()


class Endpoint(ObjectState):
    namespace = models.TextField()
    name = models.TextField()
    identity = models.BigIntegerField()
    node_ip = models.TextField()


class IdentitySample(ObjectState):
    series = models.TextField()
    time = models.DateTimeField(null=True)
    count = models.BigIntegerField()
