"""Machines and OpenShift's pools of them."""

from ingest.formats.documents.view import View
from ingest.formats.objects.conditions import condition_fault, fault, listed_faults
from ingest.formats.objects.parsed import Parsed

PROVISIONING = "provisioning"

_POOL_PROBLEMS = {
    ("NodeDegraded", True): "is degraded, and cannot update its nodes",
    ("RenderDegraded", True): "cannot render its configuration",
    ("Degraded", True): "is degraded",
}


def read_pool(view: View, parsed: Parsed) -> None:
    # Degraded only sums up the other two.
    parsed.status(view, list(listed_faults(view, _POOL_PROBLEMS))[:1])


def read_machine(view: View, parsed: Parsed) -> None:
    phase, node = view.name("status.phase"), view.name("status.nodeRef.name")
    message, drained = (
        view.long_message("status.errorMessage", "status.failureMessage"),
        view.conditions().get("Drained"),
    )
    faults = []
    if phase == "Failed" or message:
        faults.append(fault("Failed", "has failed", message, phase, view.time("status.lastUpdated")))
    elif phase == "Deleting" and drained and drained.truth() is False:
        faults.append(condition_fault(drained, "cannot be deleted"))
    elif phase in ("Provisioning", "Provisioned") and not node:
        faults.append(fault(PROVISIONING, f"is {phase}, and has not become a node", marker=phase))
    parsed.status(view, faults, node)
