"""Static-pod revisions, by operand and node."""

from dataclasses import dataclass
from itertools import groupby

from ingest.models import Cluster, NodeRevision


@dataclass(frozen=True)
class Operand:
    name: str
    latest: int
    nodes: list[NodeRevision]


def revisions(cluster: Cluster) -> list[Operand]:
    rows = NodeRevision.of(cluster).order_by("operand", "node")
    groups = [list(group) for _, group in groupby(rows, lambda row: row.operand)]
    return [Operand(nodes[0].operand, nodes[0].latest, nodes) for nodes in groups]
