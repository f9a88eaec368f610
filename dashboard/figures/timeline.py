"""A cluster's timeline: a lane for each kind of thing that happened, on one axis."""

import math
from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime, timedelta

from plotly import graph_objects as go

from dashboard.figures.base import colour, hover, plain, stamp, time_figure
from dashboard.links import source_url
from dashboard.queries.findings import open_findings
from dashboard.queries.marks import LANES, Mark, Tone
from dashboard.timerange import TimeRange
from ingest.models import Cluster, Finding

_SLOTS = 120
_FINDINGS_MARKED = 10
# Worst first. Each has a shape of its own, so that colour is never the only sign.
_TONES: dict[Tone, tuple[str, str]] = {
    "bad": ("Failure", "x"),
    "warn": ("Warning", "diamond"),
    "info": ("Change", "circle"),
}


def timeline(cluster: Cluster, shown: TimeRange) -> go.Figure | None:
    lanes = {name: [mark for mark in marks(cluster, shown) if mark.time] for name, marks in LANES.items()}
    lanes = {name: marks for name, marks in lanes.items() if marks}
    times = [mark.time for marks in lanes.values() for mark in marks if mark.time]
    if not times and not (shown.start and shown.end):
        return None
    start, end = _extent(times, shown)
    ticks = {"tickvals": list(range(len(lanes))), "ticktext": [*map(plain, lanes)], "range": [len(lanes) - 0.5, -0.5]}
    figure = time_figure(start, end, height=110 + 34 * max(len(lanes), 1), **ticks)
    figure.update_layout(showlegend=True)
    slots: dict[tuple[Tone, int, int], list[Mark]] = defaultdict(list)
    for lane, marks in enumerate(lanes.values()):
        for mark in sorted(marks, key=lambda mark: mark.time or start):
            slots[mark.tone, lane, int(((mark.time or start) - start) / (end - start) * _SLOTS)].append(mark)
    for tone in reversed(_TONES):
        if drawn := [(lane, marks) for (their_tone, lane, _), marks in slots.items() if their_tone == tone]:
            figure.add_trace(_trace(tone, drawn))
    for finding in open_findings(cluster).exclude(start=None)[:_FINDINGS_MARKED]:
        _mark_finding(figure, finding)
    return figure


def _extent(times: Sequence[datetime], shown: TimeRange) -> tuple[datetime, datetime]:
    start, end = shown.start or min(times), shown.end or max(times)
    margin = max((end - start) / 40, timedelta(seconds=2))
    return shown.start or start - margin, shown.end or end + margin


def _trace(tone: Tone, slots: Sequence[tuple[int, list[Mark]]]) -> go.Scatter:
    name, symbol = _TONES[tone]
    counts = [sum(mark.number for mark in marks) for _, marks in slots]
    times = [stamp(marks[0].time) for _, marks in slots if marks[0].time]
    return go.Scatter(
        name=name,
        mode="markers",
        x=times,
        y=[lane for lane, _ in slots],
        customdata=[source_url(marks[0].source) for _, marks in slots],
        hoverinfo="text",
        hovertext=[
            hover(f"{time[:23]} UTC" + (f" · {count:,} in all, starting with:" if count > 1 else ""), marks[0].text)
            for time, count, (_, marks) in zip(times, counts, slots, strict=True)
        ],
        marker={
            "symbol": symbol,
            "color": colour(f"{tone}-mark"),
            "size": [(11 if tone == "bad" else 7) + min(3 * math.log10(count), 9) for count in counts],
            "opacity": 0.85,
            "line": {"width": 0},
        },
    )


def _mark_finding(figure: go.Figure, finding: Finding) -> None:
    claims = [claim for claim in finding.detail.account if claim.part in ("cause", "failure")]
    times = [time for claim in claims for time in (claim.start, claim.end) if time]
    if times:
        figure.add_shape(
            type="rect",
            x0=stamp(min(times)),
            x1=stamp(max(times)),
            yref="paper",
            y0=0,
            y1=1,
            layer="below",
            fillcolor=colour("bad-wash"),
            line={"color": colour("bad-mark"), "width": 1, "dash": "dot"},
            name=plain(f"{finding.detail.title} ({finding.verdict})"),
            showlegend=True,
        )
