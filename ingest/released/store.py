"""Released names over stored rows that have no direct successor, built on what replaced them."""

from collections.abc import Callable, Container, Iterable, Sequence
from typing import TypeVar

from django.apps import apps
from django.db import transaction
from django.db.models import Model

from ingest import models
from ingest.analysis.captures.capture import Capture
from ingest.analysis.evidence import Located
from ingest.analysis.merge.objects import current_observations
from ingest.formats.facts import Fact
from ingest.formats.logs.lines import etcd
from ingest.formats.logs.lines.webhooks import FAILURE
from ingest.jobs import Lease
from ingest.pipeline.evaluating import evaluate_cluster
from ingest.released.analysis import AuditDigest, Gathered
from ingest.store import derived_rows, loading, saving, slices
from ingest.store.current_state import update_current
from ingest.store.dependencies import ALL_TIME
from patterns.signals import Coverage, Signal

ModelT = TypeVar("ModelT", bound=Model)
Files = dict[str, bytearray]


def rematch(lease: Lease, audit: AuditDigest | None = None) -> None:
    evaluate_cluster(lease)


def state_models() -> list[type[models.ObjectState]]:
    return [model for model in apps.get_app_config("ingest").get_models() if issubclass(model, models.ObjectState)]


def insert(model: type[ModelT], rows: Iterable[ModelT]) -> None:
    model._default_manager.bulk_create(rows, batch_size=2000)


@transaction.atomic
def replace_rows(upload: models.Upload, capture: Capture) -> None:
    upload.reading = saving.write_ahead(upload, capture, transaction.atomic)
    upload.save(update_fields=["reading"])
    saving.delete_readings(upload, transaction.atomic, reading__lt=upload.reading)
    for rows in (upload.files, upload.problems, upload.coverage):
        rows.all().delete()
    for write in saving.file_inserts(upload, capture):
        write()


def load_signals(uploads: Iterable[models.Upload], path_of: Callable[[str], str]) -> list[Signal]:
    stored = loading.StoredEvidence(list(uploads))
    return stored.signals(models.Signal.objects.filter(upload__in=stored.uploads))


def load_coverage(uploads: Iterable[models.Upload]) -> list[Coverage]:
    return loading.load_coverage(models.Coverage.objects.filter(upload__in=uploads))


def load_facts(kind: type[Fact], uploads: Iterable[models.Upload], ids: Container[int]) -> list[Located]:
    rows = saving.fact_model(kind.__name__)._default_manager.filter(upload__in=uploads).order_by("pk")
    names = kind.__struct_fields__
    return [(str(row.upload_id), kind(**{name: getattr(row, name) for name in names})) for row in rows if row.pk in ids]


def current_ids(model: type[models.ObjectState], newest_first: Sequence[models.Upload]) -> set[int]:
    stored = loading.StoredEvidence(newest_first)
    observations = list(stored.observations(models.Observation.objects.filter(upload__in=newest_first)))
    current = {item.id for item in current_observations(observations, stored.files)}
    rows = model._default_manager.filter(upload__in=newest_first).values_list("pk", "observation")
    return {pk for pk, observation in rows if observation in current}


def current_facts(kinds: Iterable[type[Fact]], uploads: Sequence[models.Upload]) -> list[Located]:
    return [
        located
        for kind in kinds
        for located in load_facts(kind, uploads, current_ids(saving.fact_model(kind.__name__), uploads))
    ]


def mark_current(cluster: models.Cluster, uploads: Sequence[models.Upload], grown: models.Upload | None = None) -> None:
    update_current(cluster, loading.StoredEvidence(uploads), None, transaction.atomic)


class DerivedRows:
    def __init__(self, gathered: Gathered) -> None:
        evidence, rollups = gathered.evidence, gathered.audit.rollups if gathered.audit else []
        dated = [signal for kind in (FAILURE, *etcd.PARSER.kinds) for signal in evidence.signals(kind) if signal.time]
        self._rows = derived_rows.rows_of_period(*ALL_TIME, dated, rollups), derived_rows.rows_of_no_period(evidence)

    def save(self, cluster: models.Cluster) -> None:
        for replacement in self._rows:
            slices.replace_rows(cluster, replacement, transaction.atomic)
