"""What leads are sought for: a crash, a container, an alert or a range, as a time, a node and a component."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from django.db.models import F
from pydantic import Field

from dashboard.filters import NodeScope, Text
from dashboard.leads.coverage import spans
from dashboard.models import Alert
from dashboard.queries.diagnosis import diagnosis_of
from dashboard.queries.health import restarted
from ingest.analysis.api import CRASH_LOOP, START, file_id
from ingest.models import CapturedAlert, Cluster, Container, Crash, Node, Pod

RUN_UP = timedelta(minutes=5)
# An alert fires only once its condition has held for a while.
ALERT_RUN_UP = timedelta(minutes=15)
ALERT_AFTERMATH = timedelta(minutes=5)
CAUSE_AFTERMATH = timedelta(minutes=1)
LONGEST_WINDOW = timedelta(hours=24)
# Exit times are whole seconds, and clocks differ.
_SLACK = timedelta(seconds=2)
SUBJECTS = ("crash", "container", "alert", "captured_alert")


class LeadFilters(NodeScope):
    """With no subject and no range, the first cause is taken, or else the latest crash, restart or alert."""

    component: Text = Field(default="", title="Component")
    crash: Text = Field(
        default="", title="Crash group", description="A crash group's fingerprint. Its latest crash is taken."
    )
    container: Text = Field(
        default="", title="Container", description="NAMESPACE/POD/CONTAINER. Its last exit is taken."
    )
    alert: int | None = Field(default=None, ge=0, lt=2**63, title="Alert ID", description="A delivered alert's ID.")
    captured_alert: Text = Field(default="", title="Alert in a bundle", description="The key of an alert in a bundle.")


class NoFocusError(Exception):
    """There is no time to look at. The message says why."""


class UnknownSubjectError(NoFocusError):
    pass


@dataclass(frozen=True)
class Focus:
    label: str
    start: datetime
    end: datetime
    node: str = ""
    component: str = ""
    # When the process ended, if one did.
    ended: datetime | None = None
    # The crash's own file and line, which are left out of the leads.
    own_line: tuple[str, int] | None = None
    is_shortened: bool = False

    def is_on(self, node: str) -> bool:
        return same_node(self.node, node)


def same_node(one: str, other: str) -> bool:
    """Journals use the short host name."""
    return bool(one and other) and (one in (other, other.partition(".")[0]) or other == one.partition(".")[0])


def choose_focus(cluster: Cluster, filters: LeadFilters) -> Focus:
    if filters.start and filters.end and not any(getattr(filters, name) for name in SUBJECTS):
        focus = Focus("The chosen range", filters.start, filters.end)
    else:
        focus = _subject(cluster, filters) or _open_range(cluster, filters) or _latest(cluster, filters)
    start, end = filters.start or focus.start, filters.end or focus.end
    if end <= start:
        raise NoFocusError("The range ends before it begins. Give both its start and its end.")
    # The baseline and the search for changes reach back from it.
    if start.year < 1970 or end.year > 9000:
        raise NoFocusError("Choose a range between the years 1970 and 9000.")
    return replace(
        focus,
        start=max(start, end - LONGEST_WINDOW),
        end=end,
        node=filters.node or focus.node,
        component=filters.component or focus.component,
        is_shortened=end - start > LONGEST_WINDOW,
    )


def _subject(cluster: Cluster, filters: LeadFilters) -> Focus | None:
    if filters.crash:
        crashes = cluster.crashes.filter(fingerprint=filters.crash)
        on_node = crashes.filter(filters.equal("node"))
        if crash := (on_node or crashes).order_by(F("time").desc(nulls_last=True)).first():
            return _of_crash(crash)
    elif filters.container:
        namespace, pod, name, *_ = [*filters.container.split("/"), "", ""]
        if container := Container.of(cluster).filter(namespace=namespace, pod=pod, name=name).first():
            return _of_container(container)
    elif filters.alert is not None:
        if alert := cluster.alerts.filter(pk=filters.alert).first():
            return _of_alert(cluster, alert.name, alert.labels, alert.starts_at)
    elif filters.captured_alert:
        if captured := CapturedAlert.of(cluster).filter(key=filters.captured_alert).first():
            return _of_alert(cluster, captured.name, captured.labels, captured.since)
    else:
        return None
    raise UnknownSubjectError("That crash, container or alert is not in this cluster's evidence.")


def _open_range(cluster: Cluster, filters: LeadFilters) -> Focus | None:
    if filters.end:
        return Focus("The chosen range", filters.end - RUN_UP * (filters.end.year > 1), filters.end)
    if filters.start:
        return Focus("The chosen range", filters.start, filters.start + RUN_UP * (filters.start.year < 9999))
    return None


def _latest(cluster: Cluster, filters: LeadFilters) -> Focus:
    here = filters.equal("node")
    found = []
    if crash := cluster.crashes.filter(here).exclude(time=None).order_by("-time").first():
        found.append(_of_crash(crash))
    exits = restarted(cluster).filter(here).exclude(exit_time=None).order_by("-exit_time")
    if container := exits.filter(reason=CRASH_LOOP).first() or exits.exclude(exit_code=0).first():
        found.append(_of_container(container))
    if alert := Alert.episodes(cluster).filter(ends_at=None, is_routine=False).order_by("-starts_at").first():
        found.append(_of_alert(cluster, alert.name, alert.labels, alert.starts_at))
    if focus := _of_first_cause(cluster, filters, found):
        return focus
    if found:
        return max(found, key=lambda focus: focus.end)
    starts = cluster.occurrences.filter(here, kind=START).exclude(time=None).order_by("-time")[:50]
    for start in starts:
        # A server's first start in the evidence is not known to be a restart.
        if start.time and any(other.node == start.node and other.time and other.time < start.time for other in starts):
            begin, end = start.time - timedelta(seconds=10), start.time + RUN_UP
            return Focus("The latest restart of kube-apiserver", begin, end, start.node, "kube-apiserver")
    if last := max((span.end for span in spans(cluster)), default=None):
        return Focus("The last minutes of the evidence", last - RUN_UP, last)
    raise NoFocusError("This cluster has no crash, alert, log or audit request with a time.")


def _of_first_cause(cluster: Cluster, filters: LeadFilters, endings: Sequence[Focus]) -> Focus | None:
    """If the cause is a crash or an exit among `endings`, that is taken, since it knows where the process ended."""
    causes = (item for item in diagnosis_of(cluster).causes if item.ongoing and filters.node in ("", item.node))
    if not (cause := next(causes, None)) or not cause.start:
        return None
    own = (item for item in endings if item.ended and item.node == cause.node and item.ended >= cause.start - _SLACK)
    own = (item for item in own if item.component in ("", cause.component) or not cause.component)
    label = f"The first cause: {cause.title}"
    return next(own, Focus(label, cause.start - RUN_UP, cause.start + CAUSE_AFTERMATH, cause.node, cause.component))


def _of_crash(crash: Crash) -> Focus:
    if not crash.time:
        raise NoFocusError("This crash's log has no times, so nothing can be placed before it. Choose a range.")
    return Focus(
        f"The crash of {crash.component or 'an unknown component'}: {crash.message}",
        crash.time - RUN_UP,
        crash.time + _SLACK,
        crash.node,
        crash.component,
        crash.time,
        (file_id(str(crash.upload_id), crash.file), crash.line),
    )


def _of_container(container: Container) -> Focus:
    if not (ended := container.exit_time):
        raise NoFocusError("This container's status gives no time for an exit. Choose a range.")
    label = f"The last exit of {container.name} in {container.namespace}/{container.pod}"
    return Focus(label, ended - RUN_UP, ended + _SLACK, container.node, container.name, ended)


def _of_alert(cluster: Cluster, name: str, labels: Mapping[str, str], fired: datetime | None) -> Focus:
    if not fired or not 1970 < fired.year < 9000:
        raise NoFocusError("This alert does not say when it began. Choose a range.")
    node, component = _alerted_node(cluster, labels), str(labels.get("container", ""))
    return Focus(f"The alert {name}", fired - ALERT_RUN_UP, fired + ALERT_AFTERMATH, node, component)


def _alerted_node(cluster: Cluster, labels: Mapping[str, str]) -> str:
    if node := labels.get("node"):
        return node
    if pod := Pod.of(cluster).filter(namespace=labels.get("namespace", ""), name=labels.get("pod", "")).first():
        return pod.node
    host = str(labels.get("instance", "")).rsplit(":", 1)[0].strip("[]")
    return next((row.name for row in Node.of(cluster) if host and host in (row.name, row.address)), "")
