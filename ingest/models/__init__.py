from ingest.models.cilium import Endpoint, Identity, IdentityClaim, IdentitySample
from ingest.models.derived import AuditRollup, Crash, Finding, Occurrence, WebhookFailure
from ingest.models.etcd import EtcdAlarm, EtcdHealth, EtcdMember, EtcdStatus
from ingest.models.evidence import Coverage, Problem, Signal, SourceFile
from ingest.models.objects import (
    ClusterVersion,
    Container,
    Event,
    Installer,
    Node,
    NodeRevision,
    ObjectState,
    Operator,
    OperatorCondition,
    Pod,
    Webhook,
)
from ingest.models.uploads import Change, Cluster, Job, Original, Upload

__all__ = [
    "AuditRollup",
    "Change",
    "Cluster",
    "ClusterVersion",
    "Container",
    "Coverage",
    "Crash",
    "Endpoint",
    "EtcdAlarm",
    "EtcdHealth",
    "EtcdMember",
    "EtcdStatus",
    "Event",
    "Finding",
    "Identity",
    "IdentityClaim",
    "IdentitySample",
    "Installer",
    "Job",
    "Node",
    "NodeRevision",
    "ObjectState",
    "Occurrence",
    "Operator",
    "OperatorCondition",
    "Original",
    "Pod",
    "Problem",
    "Signal",
    "SourceFile",
    "Upload",
    "Webhook",
    "WebhookFailure",
]
