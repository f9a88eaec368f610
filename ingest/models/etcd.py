"""etcd's own account of itself, as each upload captured it. `ingest.formats.facts` describes the fields."""

from django.db import models

from ingest.models.objects import ObjectState


class EtcdMember(ObjectState):
    member = models.TextField()
    name = models.TextField()
    endpoint = models.TextField()
    is_learner = models.BooleanField()


class EtcdStatus(ObjectState):
    member = models.TextField()
    endpoint = models.TextField()
    version = models.TextField()
    leader = models.TextField()
    term = models.BigIntegerField()
    size = models.BigIntegerField()
    size_in_use = models.BigIntegerField()
    quota = models.BigIntegerField()
    errors = models.TextField()


class EtcdHealth(ObjectState):
    endpoint = models.TextField()
    healthy = models.BooleanField()
    error = models.TextField()


class EtcdAlarm(ObjectState):
    member = models.TextField()
    alarm = models.TextField()
