"""Saves and deletes the team's patterns, and brings the stored findings into line."""

import msgspec
from django.db import IntegrityError, transaction
from django.utils import timezone

from ingest.intake.uploads import evidence_changed, read_all_again
from ingest.models import Cluster, TeamPattern
from patterns.schema import Pattern


class ConflictError(Exception):
    pass


def version_of(row: TeamPattern) -> str:
    return row.updated.isoformat()


def save_pattern(pattern: Pattern, source: str, editor: str, replacing: TeamPattern | None, version: str) -> None:
    """`version` is that of the row which the editor began from."""
    values = {"name": pattern.id, "source": source, "editor": editor, "updated": timezone.now()}
    try:
        with transaction.atomic():
            if replacing is None:
                TeamPattern.objects.create(**values)
                return
            unchanged = TeamPattern.objects.filter(pk=replacing.pk, updated=replacing.updated)
            applied = [rule for rule in replacing.applied_rules if rule in _rules(pattern)]
            if version != version_of(replacing) or not unchanged.update(**values, applied_rules=applied):
                raise ConflictError(
                    "Someone else saved this pattern since you opened it. Save again to replace theirs."
                )
            if replacing.name != pattern.id:
                _withdraw(replacing.name)
    except IntegrityError as error:
        raise ConflictError(f"Someone else has just saved a pattern with the id `{pattern.id}`.") from error


def apply_to_stored(pattern: Pattern) -> None:
    """Only a new log or event signal needs the files to be read again."""
    row = TeamPattern.objects.filter(name=pattern.id)
    applied = row.values_list("applied_rules", flat=True).first() or []
    if any(rule not in applied for rule in _rules(pattern)):
        read_all_again()
        row.update(applied_rules=_rules(pattern))
        return
    for cluster in Cluster.objects.filter(uploads__included=True).distinct():
        evidence_changed(cluster)


@transaction.atomic
def delete_pattern(row: TeamPattern) -> None:
    row.delete()
    _withdraw(row.name)


def _rules(pattern: Pattern) -> list[str]:
    return [msgspec.json.encode(rule).decode() for rule in (*pattern.signals.logs, *pattern.signals.events)]


def _withdraw(name: str) -> None:
    for cluster in Cluster.objects.filter(findings__pattern=name, findings__withdrawn=False).distinct():
        evidence_changed(cluster)
