"""Says who wrote each log and how far it reaches, using what other files know."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache

from msgspec.structs import replace

from ingest.analysis.captures.capture import file_id
from ingest.analysis.evidence import Files, Located
from ingest.formats.facts import Container, Pod
from patterns.signals import Coverage, Origin

# Two streams that share a line.
Link = tuple[str, str]


def pod_locator(pods: Iterable[Pod], containers: Iterable[Container]) -> Callable[[Origin], Origin]:
    """A container's log names its pod, and the pod list names the pod's node."""
    known = {(item.namespace, item.name): Origin("", item.node, item.namespace, item.name) for item in pods}
    known |= {("", name): origin for (_, name), origin in known.items()}
    for item in containers:
        known.setdefault(("", f"{item.pod}-{item.name}"), Origin(item.name, item.node, item.namespace, item.pod))

    @cache
    def located(origin: Origin) -> Origin:
        if not (pod := known.get((origin.namespace, origin.pod))):
            return origin
        return replace(
            pod, component=pod.component or origin.component, node=origin.node or pod.node, stream=origin.stream
        )

    return located


def node_namer(origins: Iterable[Origin]) -> Callable[[Origin], Origin]:
    """Journals use short host names, and one file may know the node of a pod that another only names."""
    full_names: dict[str, set[str]] = defaultdict(set)
    pod_nodes: dict[str, set[str]] = defaultdict(set)
    for origin in set(origins):
        if "." in origin.node:
            full_names[origin.node.partition(".")[0]].add(origin.node)
        if origin.node and origin.pod:
            pod_nodes[origin.pod].add(origin.node)

    def named(origin: Origin) -> Origin:
        names = full_names.get(origin.node) if origin.node else pod_nodes.get(origin.pod)
        return replace(origin, node=min(names)) if names and len(names) == 1 else origin

    return named


def may_be_extended(span: Coverage, files: Files) -> bool:
    file = files[span.file_id]
    return bool(
        file.path.endswith("/current.log") and span.end and file.capture_began and span.end < file.capture_began
    )


def extend_current_logs(coverage: Sequence[Coverage], files: Files, containers: Iterable[Located]) -> list[Coverage]:
    """A running container's silence, from its last line until collection began, is evidence too."""
    running = {
        (files[file_id(upload_id, item.file)].collection, item.namespace, item.pod, item.name)
        for upload_id, item in containers
        if isinstance(item, Container) and item.state == "running"
    }

    def extended(span: Coverage) -> Coverage:
        file, origin = files[span.file_id], span.origin
        is_running = (file.collection, origin.namespace, origin.pod, origin.component) in running
        return replace(span, end=file.capture_began) if is_running and may_be_extended(span, files) else span

    return list(map(extended, coverage))


class Streams:
    """Files that share a line are copies or parts of one server's log, and take the name of the best known of them."""

    def __init__(self, coverage: Iterable[Coverage]) -> None:
        origins = sorted((span.origin for span in coverage), key=lambda origin: (not origin.node, not origin.pod))
        self._origins = {origin.stream: (rank, origin) for rank, origin in reversed(list(enumerate(origins)))}
        self._origins.pop("", None)
        self._parents: dict[str, str] = {}

    def unite(self, links: Iterable[Link]) -> None:
        for link in links:
            if all(stream in self._origins for stream in link):
                root, other = sorted(map(self.root_of, link), key=lambda stream: self._origins[stream][0])
                if root != other:
                    self._parents[other] = root

    def resolve(self, origin: Origin) -> Origin:
        if origin.stream not in self._parents:
            return origin
        _, root = self._origins[self.root_of(origin.stream)]
        component, node = origin.component or root.component, origin.node or root.node
        return replace(origin, stream=root.stream, component=component, node=node)

    def root_of(self, stream: str) -> str:
        while stream in self._parents:
            stream = self._parents[stream]
        return stream
