"""Symptoms in what is absent: logs that could not be collected, and a log that ends while its peers go on."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import timedelta

from ingest.analysis.diagnosis import roles
from ingest.analysis.diagnosis.answer import Subject
from ingest.analysis.diagnosis.inventory import Inventory
from ingest.analysis.diagnosis.log_runs import message_of
from ingest.analysis.diagnosis.symptoms import Lines, Symptom, component_label, weight_of
from ingest.formats.logs.components import known_component
from ingest.formats.logs.errors import ERROR, EXIT
from ingest.formats.logs.targets import find_target
from patterns.signals import Coverage, Signal

# Each of these writes something every few minutes while it runs. A scheduler may be silent for hours.
_TALKATIVE = (roles.ETCD, roles.API_SERVER, roles.KUBELET)
_SILENCE = timedelta(minutes=15)


def symptoms(inventory: Inventory) -> Iterator[Symptom]:
    yield from _failed_collection(inventory)
    yield from _silent_logs(inventory)


def last_log(inventory: Inventory, role: str, node: str) -> Coverage | None:
    """Of a component's logs, the one that ends last."""
    own = (span for span in inventory.logs if known_component(span.origin.component) == role)
    here = [span for span in own if not (node and span.origin.node) or span.origin.node == node]
    return max(here, key=lambda span: span.end.timestamp() if span.end else 0, default=None)


def end_of(span: Coverage, inventory: Inventory) -> Lines:
    last = inventory.evidence.files[span.file_id].lines
    return Lines(span.file_id, last, last)


def _failed_collection(inventory: Inventory) -> Iterator[Symptom]:
    """The API server fetches a container's log from its kubelet, and collectors save the error in the log's place."""
    failures: dict[str, list[Signal]] = defaultdict(list)
    for run in (run for kind in (ERROR, EXIT) for run in inventory.evidence.signals(kind)):
        if "/containerLogs/" in message_of(run) and (target := find_target(message_of(run))):
            is_own_log = run.origin.pod and run.origin.pod in message_of(run)
            failures[inventory.node_name(target.host) or (run.origin.node if is_own_log else "") or target.host].append(
                run
            )
    served = {span.origin.node for span in inventory.logs if span.origin.pod and span.start}
    for node, runs in failures.items():
        count = sum(run.count for run in runs)
        if count > 1 and node not in served:
            yield Symptom(
                subject=Subject("Component", roles.KUBELET),
                role=roles.KUBELET,
                label=component_label(roles.KUBELET, "kubelet", node),
                problem=f"gave none of the {count} logs that were asked of it",
                message=message_of(runs[0]),
                weight=weight_of(message_of(runs[0])),
                lines=[
                    Lines(run.citation.file_id, run.citation.line, run.citation.line, message_of(run))
                    for run in runs[:2]
                ],
                node=node,
            )


def _silent_logs(inventory: Inventory) -> Iterator[Symptom]:
    for role in _TALKATIVE:
        nodes = {span.origin.node for span in inventory.logs if known_component(span.origin.component) == role} - {""}
        ends = {
            node: (span, span.end) for node in sorted(nodes) if (span := last_log(inventory, role, node)) and span.end
        }
        for node, (span, end) in ends.items():
            peers = [other for name, (_, other) in ends.items() if name != node]
            if peers and min(peers) - end >= _SILENCE and not inventory.works(role, node, end):
                yield Symptom(
                    subject=Subject("Component", role),
                    role=role,
                    label=component_label(role, span.origin.component, node),
                    problem=f"logs nothing after {end:%Y-%m-%d %H:%M:%S} UTC, while its peers go on",
                    lines=[end_of(span, inventory)],
                    node=node,
                    start=end,
                    verdict="possible",
                )
