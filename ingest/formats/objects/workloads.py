"""Deployments, DaemonSets and StatefulSets that lack replicas, and volume claims."""

from ingest.formats.documents.view import View
from ingest.formats.objects.conditions import condition_fault, fault
from ingest.formats.objects.parsed import Parsed

KINDS = ("Deployment", "DaemonSet", "StatefulSet")

LACKS_REPLICAS, STALLED = "lacks replicas", "stalled"


def read_workload(view: View, parsed: Parsed) -> None:
    desired = view.number("status.desiredNumberScheduled", "spec.replicas", "status.replicas")
    ready = view.number("status.numberReady", "status.readyReplicas")
    conditions, faults = view.conditions(), []
    problem = f"has {ready} of {desired} replicas ready"
    if (failure := conditions.get("ReplicaFailure")) and failure.truth():
        faults.append(condition_fault(failure, "cannot create its pods", STALLED))
    elif (progress := conditions.get("Progressing")) and progress.truth() is False:
        faults.append(condition_fault(progress, problem if ready < desired else "is stuck in a rollout", STALLED))
    # A manifest that was never applied has no status, and says nothing of health.
    elif ready < desired and view.raw("status"):
        faults.append(fault(LACKS_REPLICAS, problem, marker="navailable"))
    parsed.status(view, faults, ready=ready, desired=desired)


def read_claim(view: View, parsed: Parsed) -> None:
    phase = view.name("status.phase")
    problems = {"Pending": "is not bound to a volume", "Lost": "has lost its volume"}
    parsed.status(view, [fault(phase, problems[phase], marker=phase)] if phase in problems else [])
