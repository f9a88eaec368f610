"""Applies the merge rule to a cluster's stored copies of objects, and marks the present state of each."""

from collections.abc import Collection, Sequence

from django.db.models import Max

from ingest import models
from ingest.analysis.merge.objects import current_observations, superseded_in_same_file
from ingest.store.inserting import IDS_PER_QUERY, Transaction, in_groups
from ingest.store.loading import StoredEvidence
from ingest.store.saving import observation_rows


def update_current(
    cluster: models.Cluster, stored: StoredEvidence, api_objects: Collection[str] | None, transaction: Transaction
) -> None:
    """Look at these objects alone, or with None at all of them."""
    rows = models.Observation.objects.filter(upload__cluster=cluster)
    named = (
        models.Observation.objects.filter(api_object__in=names, upload__cluster=cluster)
        for names in in_groups(api_objects or (), IDS_PER_QUERY)
    )
    selections = [rows] if api_objects is None else list(named)
    observations = [item for selection in selections for item in stored.observations(selection)]
    wanted = {item.id: (item.api_object, item.kinds) for item in current_observations(observations, stored.files)}
    present = {
        number: (name, kinds)
        for selection in selections
        for number, name, kinds in selection.filter(is_current=True).values_list("pk", "api_object", "kinds")
    }
    known = present | wanted
    # In the order of their objects, so that a page does not see an object with no state or with two.
    changed = sorted(wanted.keys() ^ present.keys(), key=known.__getitem__)
    for group in in_groups(changed, IDS_PER_QUERY):
        with transaction():
            for is_current in (True, False):
                chosen = [(number, known[number][1]) for number in group if (number in wanted) == is_current]
                for table in observation_rows(chosen):
                    table.update(is_current=is_current)
    # Delete superseded copies within a segment. Their signals and their text stay.
    superseded = (
        (item.id, item.kinds) for item in superseded_in_same_file(observations, stored.files) if item.id not in wanted
    )
    for doomed in in_groups(superseded, IDS_PER_QUERY):
        with transaction():
            for table in observation_rows(doomed):
                table.delete()


def by_age(uploads: Sequence[models.Upload]) -> list[models.Upload]:
    """Newest first. Loose files state no capture time, so they are as new as the latest thing in them."""
    ends = models.Coverage.objects.filter(upload__in=uploads).values_list("upload").annotate(Max("end"))
    latest = dict(ends)
    return sorted(uploads, key=lambda item: (item.as_of or latest.get(item.pk) or item.created, item.created))[::-1]
