"""Certificate signing requests that wait for approval, or were refused."""

from ingest.formats.documents.view import View
from ingest.formats.objects.conditions import condition_fault, fault
from ingest.formats.objects.parsed import Parsed

KIND = "CertificateSigningRequest"
OF_A_KUBELET = "kubelet request pending"


def read_signing_request(view: View, parsed: Parsed) -> None:
    conditions, requester = view.conditions(), view.name("spec.username")
    signer = view.name("spec.signerName")
    is_kubelets = (
        "kubelet" in signer or requester.startswith(("system:node:", "system:bootstrap:")) or "bootstrap" in requester
    )
    faults = [
        condition_fault(conditions[kind], "was not signed") for kind in ("Denied", "Failed") if kind in conditions
    ]
    if not conditions:
        effect = "so logs and exec fail on its node" if "serving" in signer else "so its node cannot join"
        problem = f"is pending approval, {effect}" if is_kubelets else "is pending approval"
        faults.append(fault(OF_A_KUBELET if is_kubelets else "Pending", problem, marker=requester))
    parsed.status(view, faults, requester.removeprefix("system:node:") if requester.startswith("system:node:") else "")
