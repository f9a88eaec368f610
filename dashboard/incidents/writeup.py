"""An incident as Markdown, or as one HTML file that needs no network."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Literal, NamedTuple

from django.contrib.staticfiles import finders
from django.template.loader import render_to_string
from django.utils.safestring import mark_safe

from dashboard.figures.timeline import draw
from dashboard.filters import TimelineFilters
from dashboard.incidents.pseudonyms import pseudonyms_for
from dashboard.models import Incident, Member
from dashboard.queries.marks import happenings
from ingest.analysis.api import CITED_CHARACTERS, Cause, Markdown, mask
from patterns.findings import Finding
from patterns.schema import Action

_MARGIN = timedelta(minutes=10)


class Passage(NamedTuple):
    kind: Literal["heading", "paragraph", "item", "code"]
    text: str


def write_up(incident: Incident, style: Literal["markdown", "html"], *, anonymous: bool) -> str:
    rename = pseudonyms_for(incident) if anonymous else str

    def clean(text: str) -> str:
        return rename(mask(text))

    members = list(incident.members.select_related("alert", "finding", "cause"))
    title = clean(f"Incident {incident.pk} on {incident.cluster.name}: {incident.title}")
    parts = [Passage(kind, clean(text)) for kind, text in _parts(incident, members)]
    if style == "html":
        return render_to_string(
            "export.html", {"title": title, "parts": parts, "timeline": _timeline(incident, members, clean)}
        )
    markdown = Markdown()
    lines = [markdown.heading(title).replace("##", "#", 1), *(getattr(markdown, kind)(text) for kind, text in parts)]
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip() + "\n"


def _parts(incident: Incident, members: list[Member]) -> Iterator[Passage]:
    verdict = incident.verdict or "no finding"
    yield Passage(
        "paragraph",
        f"Opened {_at(incident.opened)}. State: {incident.state}. "
        f"Owner: {incident.owner or 'none'}. Verdict: {verdict}.",
    )
    for member in members:
        if member.cause:
            yield from _cause(member, member.cause.detail, member.cause.withdrawn)
    for member in members:
        if member.finding:
            yield from _finding(member, member.finding.detail, member.finding.withdrawn)
    if alerts := [(member.alert, member.reason) for member in members if member.alert]:
        yield Passage("heading", "Alerts")
    for alert, reason in alerts:
        ended = f"resolved {_at(alert.ends_at)}" if alert.ends_at else "stale" if alert.stale else "still firing"
        yield Passage("item", f"{alert.title}: fired {_at(alert.starts_at)}, {ended}. {alert.summary} {reason}")
    yield Passage("heading", "History, notes and pinned evidence")
    for entry in incident.entries.all():
        yield Passage(
            "item", f"{_at(entry.time)}, {entry.author}: {'Pinned a line.' if entry.kind == 'pin' else entry.text}"
        )
        if entry.kind == "pin":
            yield _quote(entry.path, entry.line, entry.text)


def _cause(member: Member, cause: Cause, withdrawn: bool) -> Iterator[Passage]:
    yield Passage("heading", f"{'No longer seen' if withdrawn else cause.verdict.capitalize()}: {cause.title}")
    judged = f" It was marked {member.judgement}." if member.judgement else ""
    yield Passage("paragraph", cause.summary + judged)
    yield from (_quote(item.file, item.line, item.text) for item in cause.evidence[:3])
    for step in cause.chain:
        yield Passage("item", f"{'→ ' * step.depth}{step.text}")
        if step.evidence:
            yield _quote(step.evidence.file, step.evidence.line, step.evidence.text)
    yield from (Passage("item", f"Not collected: {wanted.what}") for wanted in cause.collect)
    yield from _actions(cause.actions)


def _finding(member: Member, finding: Finding, withdrawn: bool) -> Iterator[Passage]:
    yield Passage(
        "heading", f"{'Withdrawn' if withdrawn else finding.verdict.replace('_', ' ').capitalize()}: {finding.headline}"
    )
    judged = f"It was marked {member.judgement}." if member.judgement else ""
    release = finding.release.text if finding.release else ""
    yield Passage("paragraph", " ".join(filter(None, (finding.reason, judged, release))))
    for claim in finding.account:
        yield Passage("item", f"{_at(claim.start)}: {claim.text}" if claim.start else claim.text)
        yield from (_quote(item.file, item.line, item.text) for item in claim.evidence[:2])
    yield from (Passage("item", f"Not collected: {wanted.what}") for wanted in finding.to_collect)
    yield from (Passage("item", f"Assumed: {assumption}") for assumption in finding.assumptions)
    yield Passage("paragraph", finding.mechanism)
    yield from _actions(finding.actions)


def _actions(actions: Iterable[Action]) -> Iterator[Passage]:
    for action in actions:
        yield Passage("item", f"{action.when.capitalize()}: {action.text}")
        if action.command:
            yield Passage("code", action.command)


def _quote(path: str, line: int | None, text: str) -> Passage:
    # A name that was cut in two could not be recognised and replaced.
    whole = re.sub(r"[\w.@:-]*$", "…", text, count=1) if len(text) >= CITED_CHARACTERS else text
    return Passage("code", f"{path}:{line}: {whole.strip()}")


def _at(time: datetime) -> str:
    return f"{time.astimezone(UTC):%Y-%m-%d %H:%M:%S} UTC"


def _timeline(incident: Incident, members: list[Member], clean: Callable[[str], str]) -> str:
    findings = [member.finding for member in members if member.finding]
    spans = [
        (member.alert.starts_at, member.alert.ends_at or member.alert.last_seen) for member in members if member.alert
    ]
    spans += [
        (cause.start, cause.end or cause.start)
        for member in members
        if member.cause and (cause := member.cause.detail).start
    ]
    times = [time for span in (*spans, *(row.detail.window for row in findings)) for time in span if time]
    if not times:
        return ""
    margin = min(max((max(times) - min(times)) / 4, timedelta(seconds=10)), _MARGIN)
    filters = TimelineFilters(start=min(times) - margin, end=max(times) + margin)
    found = [
        replace(item, mark=replace(item.mark, text=clean(item.mark.text), node=clean(item.mark.node)))
        for item in happenings(incident.cluster, filters)
    ]
    if not (figure := draw(found, filters, findings)):
        return ""
    figure.update_traces(customdata=None)
    page = figure.to_html(full_html=False, config={"displayModeBar": False, "showSendToCloud": False})
    colours = dict(reversed(re.findall(r"(--[\w-]+): (#\w+);", Path(str(finders.find("css/theme.css"))).read_text())))
    # Plotly escapes what it embeds.
    return mark_safe(re.sub(r'"var\((--[\w-]+)\)"', lambda match: f'"{colours.get(match[1], match[0][1:-1])}"', page))


# Its name in earlier releases.
Part = Passage
