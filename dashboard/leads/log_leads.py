"""Leads from logs: chooses what to compare with, has it counted and mined, and says what was missing."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import timedelta

from django.db.models import F, Q

from dashboard.filters import LogFilters
from dashboard.leads import shapes
from dashboard.leads.coverage import LoggedPeriod, Periods, periods_for
from dashboard.leads.focus import Focus, same_node
from dashboard.leads.lead import Harvest
from dashboard.leads.log_ranking import LogRanking
from dashboard.leads.mining import mine
from dashboard.queries import logs
from ingest.analysis.api import CRASH_LOOP, split_file_id
from ingest.models import Cluster, Container, Coverage, Node, Upload
from patterns.wording import counted, spoken_list

_OPENINGS_PER_COMPONENT = 3
_MOST_OPENINGS = 60
_MOST_UPLOADS_FOR_OPENINGS = 3


@dataclass
class LogHarvest(Harvest):
    periods: Periods | None = None
    window_lines: int = 0
    baseline_lines: int = 0
    templates: int = 0
    peers: list[str] = field(default_factory=list)


def log_leads(cluster: Cluster, focus: Focus, sources: Sequence[LoggedPeriod]) -> LogHarvest:
    harvest = LogHarvest()
    ready = {str(upload.pk): upload for upload in _indexed(cluster, harvest)}
    written = [span for span in sources if not span.is_audit and split_file_id(span.file_id)[0] in ready]
    if not any(span.overlaps(focus.start, focus.end) for span in written):
        if ready:
            harvest.admit("no_logs", "No indexed log reaches into this window.")
        return harvest
    asked = periods_for(focus.start, focus.end, written)
    near = {split_file_id(span.file_id)[0] for span in written if span.overlaps(asked.since, asked.end)}
    uploads = [upload for key, upload in ready.items() if key in near]
    with logs.select_lines(cluster, uploads, LogFilters(start=asked.since, end=asked.end)) as selection:
        kept, is_window_cut, is_baseline_cut = shapes.fit_to_caps(selection, asked)
        found = shapes.count_shapes(selection, asked, kept)
    peers = _healthy_peers(cluster, focus, asked, written)
    templates = mine(found.tallies, _openings(cluster, ready, focus, asked, written, peers))
    # The baseline is judged by the part of it that was read.
    ranking = LogRanking(focus, Periods(kept.since, asked.start, asked.end), written, peers, templates)
    harvest.leads, harvest.periods = ranking.leads(), asked
    harvest.window_lines = sum(tally.lines for tally in found.tallies if not tally.stretch)
    harvest.baseline_lines = sum(tally.lines for tally in found.tallies if tally.stretch)
    harvest.templates = sum(bool(template.tallies) for template in templates)
    harvest.peers = sorted({node for nodes in peers.values() for node in nodes})
    if is_window_cut:
        harvest.admit(
            "line_cap",
            f"The window holds more than {shapes.MOST_WINDOW_LINES:,} lines, so only those from "
            f"{kept.start:%Y-%m-%d %H:%M:%S} UTC were compared. Narrow the range to see the rest.",
        )
    if is_baseline_cut:
        harvest.admit(
            "baseline_cap",
            f"The baseline holds more than {shapes.MOST_BASELINE_LINES:,} lines, so only those from "
            f"{kept.since:%Y-%m-%d %H:%M:%S} UTC were compared.",
        )
    if found.left_out:
        harvest.admit(
            "shape_cap",
            f"The lines have more than {shapes.MOST_SHAPES:,} shapes, so {counted(found.left_out, 'line')} "
            "went uncounted. Narrow the range.",
        )
    _admit_baselines(harvest, asked, ranking.without_baseline)
    _admit_peers(harvest, focus, written, peers)
    return harvest


def _indexed(cluster: Cluster, harvest: Harvest) -> list[Upload]:
    indexes = logs.indexes(cluster)
    if names := [upload.name for upload in indexes.pending]:
        harvest.admit("index_pending", f"The logs of {spoken_list(names)} are still being indexed, and are left out.")
    if names := [upload.name for upload in indexes.failed]:
        harvest.admit("index_failed", f"The logs of {spoken_list(names)} have no index. Read them again to build it.")
    if not (indexes.ready or indexes.pending or indexes.failed):
        harvest.admit("no_logs", "No logs were collected.")
    undated = Coverage.objects.filter(upload__in=indexes.ready, source__startswith="log:", start=None)
    if count := undated.filter(upload__files__number=F("file"), upload__files__lines__gt=0).count():
        harvest.admit("undated_logs", f"{counted(count, 'log')} without times could not be placed in any window.")
    return indexes.ready


def _healthy_peers(
    cluster: Cluster, focus: Focus, periods: Periods, written: Sequence[LoggedPeriod]
) -> dict[str, list[str]]:
    """By component, the other nodes of the same role whose log covers the window, and where it did not fail."""
    if not focus.node:
        return {}
    containers = Container.of(cluster).filter(
        Q(reason=CRASH_LOOP) | (Q(exit_time__range=(periods.since, periods.end)) & ~Q(exit_code=0))
    )
    crashes = cluster.crashes.filter(time__range=(periods.since, periods.end))
    failing = {*containers.values_list("name", "node"), *crashes.values_list("component", "node")}
    current = [span for span in written if span.node and span.overlaps(periods.start, periods.end)]
    on_focus = {span.component for span in current if focus.is_on(span.node)}
    masters = _masters(cluster, written)
    unready = list(Node.of(cluster).filter(ready=False).values_list("name", flat=True))
    peers = defaultdict(list)
    for component, node in sorted({(span.component, span.node) for span in current if span.component in on_focus}):
        is_failing = any(name in (component, focus.component) and same_node(node, other) for name, other in failing)
        is_alike = any(same_node(node, master) for master in masters) == any(map(focus.is_on, masters))
        if is_alike and not (focus.is_on(node) or is_failing or any(same_node(node, other) for other in unready)):
            peers[component].append(node)
    return dict(peers)


def _masters(cluster: Cluster, written: Sequence[LoggedPeriod]) -> set[str]:
    """A node that runs etcd or an API server is one, even where the nodes were not collected."""
    labelled = Node.of(cluster).filter(Q(roles__contains="master") | Q(roles__contains="control-plane"))
    serving = {span.node for span in written if span.node and span.component in ("etcd", "kube-apiserver")}
    return serving.union(labelled.values_list("name", flat=True))


def _openings(
    cluster: Cluster,
    ready: dict[str, Upload],
    focus: Focus,
    periods: Periods,
    written: Sequence[LoggedPeriod],
    peers: dict[str, list[str]],
) -> list[shapes.ShapeCount]:
    """A process that starts in the window prints much that its siblings printed long ago, when they started."""
    starting = {span.component for span in written if periods.start <= span.start <= periods.end}
    earlier = sorted(
        (span for span in written if span.component in starting and span.start < periods.start),
        key=lambda span: (span.component == focus.component, span.node in peers.get(span.component, ()), span.start),
        reverse=True,
    )
    chosen: dict[str, list[str]] = defaultdict(list)
    for span in earlier:
        if len(chosen[span.component]) < _OPENINGS_PER_COMPONENT:
            chosen[span.component].append(span.file_id)
    by_upload = defaultdict(list)
    for file_id in [file_id for files in chosen.values() for file_id in files][:_MOST_OPENINGS]:
        by_upload[split_file_id(file_id)[0]].append(file_id)
    tallies = []
    before = LogFilters(end=periods.start - timedelta(microseconds=1))
    for upload_id, files in list(by_upload.items())[:_MOST_UPLOADS_FOR_OPENINGS]:
        with logs.select_lines(cluster, [ready[upload_id]], before) as selection:
            tallies += shapes.count_openings(selection, files).tallies
    return tallies


def _admit_baselines(harvest: Harvest, periods: Periods, without: set[str]) -> None:
    if periods.is_borrowed:
        harvest.admit(
            "short_baseline", "The logs begin inside the window, so the first third of them stands in for a baseline."
        )
    if without:
        names = spoken_list(sorted(name or "an unknown component" for name in without), 5)
        harvest.admit("no_baseline", f"No log of {names} covers the time before the window, so there is no baseline.")


def _admit_peers(harvest: Harvest, focus: Focus, written: Sequence[LoggedPeriod], peers: dict[str, list[str]]) -> None:
    own = [span for span in written if span.overlaps(focus.start, focus.end)]
    own = [span for span in own if focus.component in ("", span.component)]
    if not any(focus.is_on(span.node) or not (focus.node and span.node) for span in own):
        whose = " on ".join(filter(None, (focus.component, focus.node)))
        harvest.admit("no_own_log", f"No log of {whose} reaches into this window.")
    if not focus.node:
        harvest.admit("no_peers", "No node is named, so none was compared with its peers.")
    elif not (peers.get(focus.component) if focus.component else peers):
        what = f"log of {focus.component}" if focus.component else "log"
        harvest.admit("no_peers", f"No healthy peer of {focus.node} has a {what} that covers this window.")
