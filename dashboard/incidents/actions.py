"""What people do with an incident. Each change is recorded with its author."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Literal

from django.core.exceptions import ObjectDoesNotExist, ValidationError
from django.db import transaction
from pydantic import BaseModel, Field, StringConstraints

from dashboard.incidents.history import record, settle
from dashboard.models import Incident, Member
from ingest.analysis.api import safe_text, split_file_id
from ingest.models import SourceFile
from ingest.store.api import lock_cluster, open_texts

Id = Annotated[int, Field(ge=1, lt=2**63)]


class IncidentEdit(BaseModel):
    """One change. `action` says which of the other fields it needs."""

    action: Literal["state", "owner", "note", "pin", "judge", "merge", "split"]
    state: Literal["open", "acknowledged", "mitigated", "resolved"] | None = None
    owner: Annotated[str, StringConstraints(strip_whitespace=True, max_length=150)] = ""
    text: Annotated[str, StringConstraints(strip_whitespace=True, max_length=20_000)] = ""
    file: str = Field(default="", description="To pin: UPLOAD:NUMBER.")
    line: Id | None = None
    members: list[Id] = Field(default=[], description="The one to judge, or those to split off.")
    judgement: Literal["right", "wrong", ""] = ""
    into: Id | None = None


def apply(incident: Incident, change: IncidentEdit, author: str) -> Incident:
    """Make the change, and return the incident that the person should see next."""
    with _locked(incident):
        match change.action:
            case "state":
                _set(incident, "state", _given(change.state, "state"), author)
            case "owner":
                _set(incident, "owner", safe_text(change.owner), author)
            case "note":
                record(incident, author, safe_text(_given(change.text, "text"), 20_000), "note")
            case "pin":
                _pin(incident, change, author)
            case "judge":
                _judge(_members(incident, change)[0], change.judgement, author)
            case "merge":
                return _merge(incident, change.into, author)
            case "split":
                return _split(incident, _members(incident, change), author)
    return incident


@contextmanager
def _locked(incident: Incident) -> Iterator[None]:
    with transaction.atomic():
        lock_cluster(incident.cluster_id)
        incident.refresh_from_db()
        if incident.merged_into_id:
            raise ValidationError(f"This incident has been merged into incident {incident.merged_into_id}.")
        yield


def _given(value: str | None, name: str) -> str:
    if not value:
        raise ValidationError(f"The {name} is missing.")
    return value


def _members(incident: Incident, change: IncidentEdit) -> list[Member]:
    members = list(incident.members.filter(pk__in=change.members))
    if not members or len(members) != len(set(change.members)):
        raise ValidationError("Choose at least one of this incident's alerts and findings.")
    return members


def _set(incident: Incident, field: str, value: str, author: str) -> None:
    if getattr(incident, field) != value:
        setattr(incident, field, value)
        incident.save(update_fields=[field])
        record(incident, author, f"Set the {field} to {value or 'nobody'}.")


def _pin(incident: Incident, change: IncidentEdit, author: str) -> None:
    try:
        upload_id, number = split_file_id(change.file)
        file = SourceFile.objects.get(
            upload__pk=upload_id, number=number, upload__cluster=incident.cluster_id, status="read"
        )
    except (ValueError, ValidationError, ObjectDoesNotExist) as error:
        raise ValidationError("That file is not part of this cluster's evidence.") from error
    if not change.line or change.line > file.lines:
        raise ValidationError(f"Give a line from 1 to {file.lines:,}.")
    if not incident.entries.filter(file_id=change.file, line=change.line).exists():
        with open_texts() as texts:
            record(
                incident,
                author,
                texts.of(file).quote(change.line),
                "pin",
                path=file.path,
                file_id=change.file,
                line=change.line,
            )


def _judge(member: Member, judgement: str, author: str) -> None:
    if member.alert_id:
        raise ValidationError("Only a finding or a cause can be marked right or wrong.")
    if member.judgement != judgement:
        member.judgement = judgement
        member.save()
        record(member.incident, author, f'Marked "{member.title}" as {judgement or "not judged"}.')
        settle(member.incident)


def _merge(incident: Incident, into: int | None, author: str) -> Incident:
    target = Incident.of(incident.cluster).exclude(pk=incident.pk).filter(pk=into or 0).first()
    if target is None:
        raise ValidationError("Choose another incident of the same cluster.")
    incident.members.update(incident=target, reason=f"{author} merged it in from incident {incident.pk}.")
    incident.entries.update(incident=target)
    Incident.objects.filter(merged_into=incident).update(merged_into=target)
    Incident.objects.filter(pk=incident.pk).update(merged_into=target)
    record(
        target,
        author,
        f"Merged incident {incident.pk} ({incident.state}, {incident.owner or 'no owner'}) into this one.",
    )
    settle(target, notify=False)
    return target


def _split(incident: Incident, members: list[Member], author: str) -> Incident:
    if len(members) == incident.members.count():
        raise ValidationError("Leave at least one alert or finding in this incident.")
    new = incident.cluster.incidents.create(title=members[0].title)
    moved = Member.objects.filter(pk__in=[member.pk for member in members])
    moved.update(incident=new, reason=f"{author} split it off from incident {incident.pk}.")
    record(incident, author, f"Split {', '.join(member.title for member in members)} off into incident {new.pk}.")
    record(new, author, f"Split this off from incident {incident.pk}.")
    for part in (incident, new):
        settle(part, notify=False)
    return new


# Its name in earlier releases.
Change = IncidentEdit
