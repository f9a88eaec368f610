"""Background work: claims, leases, workers, and telling open pages what it has changed."""

from ingest.jobs.changes import (
    FLEET_GROUP,
    announce,
    announce_all,
    broadcast_all,
    cluster_group,
    findings_saved,
    outbox,
    page_version,
)
from ingest.jobs.leases import (
    READING,
    RUN_JOB,
    JobError,
    Lease,
    delete_leftovers,
    enqueue,
    enqueue_once,
    hand_back,
    queue_of,
    run,
    sweep,
    uploads_waiting_for,
    waiting_evaluation,
)
from ingest.jobs.workers import QUEUES, live_slots
from ingest.storage.outages import describe_outage, is_out_of_space

__all__ = [
    "FLEET_GROUP",
    "QUEUES",
    "READING",
    "RUN_JOB",
    "JobError",
    "Lease",
    "announce",
    "announce_all",
    "broadcast_all",
    "cluster_group",
    "delete_leftovers",
    "describe_outage",
    "enqueue",
    "enqueue_once",
    "findings_saved",
    "hand_back",
    "is_out_of_space",
    "live_slots",
    "outbox",
    "page_version",
    "queue_of",
    "run",
    "sweep",
    "uploads_waiting_for",
    "waiting_evaluation",
]
