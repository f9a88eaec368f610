"""What changed between two captures of a cluster."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from dashboard.filters import CompareFilters
from ingest.models import Cluster, Container, Node, NodeRevision, ObjectState, OperatorCondition, Upload
from ingest.store.api import by_age
from patterns.releases import PRODUCT_NAMES

# By the thing's name: its state in words, and the row that says so.
States = dict[str, tuple[str, ObjectState | None]]

_ABSENT = "absent"


@dataclass(frozen=True)
class Difference:
    name: str
    before: str
    after: str
    source: ObjectState | None


@dataclass(frozen=True)
class Section:
    """`changes` is None where either capture lacks this kind of evidence, since then nothing can be said."""

    title: str
    changes: list[Difference] | None


def captures(cluster: Cluster) -> list[Upload]:
    return by_age(list(cluster.uploads.filter(included=True)))


def chosen(uploads: list[Upload], filters: CompareFilters) -> tuple[Upload, Upload] | None:
    by_id = {upload.pk: upload for upload in uploads}
    defaults = [upload for upload in uploads if upload.captured_at]
    defaults = defaults if len(defaults) > 1 else uploads
    after = by_id.get(filters.after) if filters.after else next(iter(defaults), None)
    before = by_id.get(filters.before) if filters.before else next((item for item in defaults if item != after), None)
    return (before, after) if before and after else None


def compare(before: Upload, after: Upload) -> list[Section]:
    sections = [Section("Findings", list(_differences(_findings(before), _findings(after))))]
    for title, states in _SECTIONS.items():
        old, new = states(before), states(after)
        sections.append(Section(title, list(_differences(old, new)) if old and new else None))
    return sections


def _differences(old: States, new: States) -> Iterator[Difference]:
    for name in sorted({*old, *new}):
        (was, old_row), (now, new_row) = old.get(name, (_ABSENT, None)), new.get(name, (_ABSENT, None))
        # Pods come and go, which is news only if they had restarted.
        if was != now and {was, now} != {_ABSENT, "0 restarts"}:
            yield Difference(name, was, now, new_row or old_row)


def _findings(upload: Upload) -> States:
    """Weakest first, so that of a pattern's episodes the strongest stays."""
    return {
        ", ".join(filter(None, (item["title"], item["subject"].get("node")))): (item["verdict"], None)
        for item in reversed(upload.own_findings)
    }


def _versions(upload: Upload) -> States:
    return {
        PRODUCT_NAMES.get(name, name): (version, None) for name, version in (upload.summary or {})["versions"].items()
    }


def _conditions(upload: Upload) -> States:
    return {f"{row.operator}: {row.type}": (row.status, row) for row in OperatorCondition.objects.filter(upload=upload)}


def _nodes(upload: Upload) -> States:
    return {
        row.name: (
            ", ".join(filter(None, ("ready" if row.ready else "not ready", row.warnings, row.kubelet_version))),
            row,
        )
        for row in Node.objects.filter(upload=upload)
    }


def _revisions(upload: Upload) -> States:
    return {
        f"{row.operand} on {row.node}": (f"{row.current}" + (f" → {row.target}" if row.is_updating else ""), row)
        for row in NodeRevision.objects.filter(upload=upload)
    }


def _restarts(upload: Upload) -> States:
    return {
        row.key: (
            f"{row.restarts} restart{'' if row.restarts == 1 else 's'}"
            + (f", {row.reason}" if row.state == "waiting" else ""),
            row,
        )
        for row in Container.objects.filter(upload=upload).defer("exit_message")
    }


_SECTIONS: dict[str, Callable[[Upload], States]] = {
    "Versions": _versions,
    "Operator conditions": _conditions,
    "Nodes": _nodes,
    "Revisions": _revisions,
    "Restarts": _restarts,
}
