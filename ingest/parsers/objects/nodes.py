from ingest.facts import Node
from ingest.parsers.objects.parsed import Parsed
from ingest.parsers.output import safe_text
from ingest.parsers.view import View

_ROLE_LABEL = "node-role.kubernetes.io/"
_BAD_WHEN_TRUE = ("MemoryPressure", "DiskPressure", "PIDPressure", "NetworkUnavailable")


def read_node(view: View, parsed: Parsed) -> None:
    name = view.name("metadata.name")
    conditions = view.conditions()
    ready = conditions.get("Ready", View(None))
    warnings = [kind for kind in _BAD_WHEN_TRUE if kind in conditions and conditions[kind].truth()]
    if view.raw("spec.unschedulable"):
        warnings.append("Cordoned")
    roles = [
        label.removeprefix(_ROLE_LABEL) for label in view.mapping("metadata.labels") if label.startswith(_ROLE_LABEL)
    ]
    addresses = [item.name("address") for item in view.each("status.addresses") if item.name("type") == "InternalIP"]
    parsed.facts.append(
        Node(
            **parsed.place(name),
            name=name,
            roles=safe_text(", ".join(sorted(roles))),
            address=next(iter(addresses), ""),
            # "Unknown" means that the kubelet has stopped reporting, which is not ready.
            ready=bool(ready.truth()) if ready else None,
            since=ready.time("lastTransitionTime"),
            kubelet_version=view.name("status.nodeInfo.kubeletVersion"),
            warnings=", ".join(warnings),
        )
    )
