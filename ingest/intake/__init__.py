"""How evidence comes and goes: uploads, transfers and streamed batches. `dashboard` uses the names below."""

from ingest.intake import transfers
from ingest.intake.batches import receive_batch
from ingest.intake.deliveries import Lines, MalformedError, audit_lines, log_lines, object_lines, unpacked
from ingest.intake.demo import load_examples
from ingest.intake.keeping import PresentState
from ingest.intake.uploads import (
    PASTED,
    clean_cluster_name,
    cluster_named,
    default_cluster_name,
    delete_cluster,
    delete_upload,
    printable,
    read_again,
    read_all_again,
    receive,
    release_held,
)

__all__ = [
    "PASTED",
    "Lines",
    "MalformedError",
    "PresentState",
    "audit_lines",
    "clean_cluster_name",
    "cluster_named",
    "default_cluster_name",
    "delete_cluster",
    "delete_upload",
    "load_examples",
    "log_lines",
    "object_lines",
    "printable",
    "read_again",
    "read_all_again",
    "receive",
    "receive_batch",
    "release_held",
    "transfers",
    "unpacked",
]
