"""Works out once which platform a cluster runs on, so that every command that is suggested fits it."""

import re
from collections.abc import Iterable

from ingest.analysis.diagnosis import roles
from ingest.analysis.evidence import ClusterEvidence
from ingest.formats.facts import ObjectStatus
from ingest.formats.logs.errors import ERROR, EXIT
from ingest.formats.terminal.host import UNIT
from patterns.platforms import Platform
from patterns.releases import RELEASE

# Matched against kinds, namespaces, programs, versions and node names. The first that fits is taken.
_SIGNS: list[tuple[Platform, re.Pattern[str]]] = [
    ("openshift", re.compile(r"^(?:openshift|ClusterOperator$|ClusterVersion$|MachineConfigPool$)", re.MULTILINE)),
    ("rke2", re.compile(r"\+rke2|^rke2", re.MULTILINE)),
    ("k3s", re.compile(r"\+k3s|^k3s(?:-agent)?$", re.MULTILINE)),
    ("microk8s", re.compile(r"^microk8s", re.MULTILINE)),
    ("eks", re.compile(r"^v?1\.[\d.]+-eks", re.MULTILINE)),
    ("gke", re.compile(r"^v?1\.[\d.]+-gke|^gke-.*-pool", re.MULTILINE)),
    ("aks", re.compile(r"^aks-\w+-\d+-", re.MULTILINE)),
    ("systemd", re.compile(rf"^{UNIT} (?:{'|'.join(roles.CONTROL_PLANE[1:])})$", re.MULTILINE)),
    ("kubeadm", re.compile(r"^(?:kubeadm$|kube-system/kube-apiserver-)", re.MULTILINE)),
]
# For a paste that has only its messages to go by.
_SIGNS_IN_MESSAGES: list[tuple[Platform, str]] = [
    ("openshift", "rendered-worker-"),
    ("openshift", "rendered-master-"),
    ("openshift", "NodeControllerDegraded"),
    ("rke2", "/var/lib/rancher/rke2"),
    ("k3s", "/var/lib/rancher/k3s"),
    ("microk8s", "/snap/microk8s"),
    ("eks", ".eks.amazonaws.com"),
    ("aks", ".azmk8s.io"),
]


def detect_platform(evidence: ClusterEvidence) -> Platform:
    names = "\n".join(set(_names(evidence)))
    if found := next((platform for platform, sign in _SIGNS if sign.search(names)), None):
        return found
    messages = "\n".join(str(run.get("message")) for kind in (EXIT, ERROR) for run in evidence.signals(kind)[:200])
    return next((platform for platform, sign in _SIGNS_IN_MESSAGES if sign in messages), "")


def _names(evidence: ClusterEvidence) -> Iterable[str]:
    for release in evidence.signals(RELEASE):
        yield from (str(release.get("product")), str(release.get("version")))
    for span in evidence.coverage:
        origin = span.origin
        yield from (origin.component, origin.node, f"{origin.namespace}/{origin.pod}")
    for _, fact in evidence.facts:
        if isinstance(fact, ObjectStatus):
            yield from (fact.kind, fact.node, f"{fact.namespace}/{fact.name}", fact.details.get("version", ""))
            yield from (f"{UNIT} {fact.name}", fact.name) if fact.kind == UNIT else ()
