"""The parts that things play in a cluster, and what each needs in order to work."""

import re

from ingest.analysis.diagnosis.answer import Scope
from ingest.formats.logs.components import known_component, pod_component
from ingest.formats.logs.targets import API_SERVICE, WEBHOOK

HOST, RUNTIME, KUBELET, NODE = "host", "runtime", "kubelet", "node"
ETCD, API_SERVER, CONTROLLERS, SCHEDULER = "etcd", "kube-apiserver", "kube-controller-manager", "kube-scheduler"
NETWORK, PROXY, DNS, OPERATOR, WORKLOAD = "network", "kube-proxy", "dns", "operator", "workload"
# The writer of a log that does not say whose it is.
UNKNOWN = "unknown"

OF_A_NODE = (HOST, RUNTIME, KUBELET, NODE)
CONTROL_PLANE = (ETCD, API_SERVER, CONTROLLERS, SCHEDULER)
NETWORKING = (NETWORK, PROXY, DNS)
EXTENSIONS = (WEBHOOK, API_SERVICE)
# From the bottom up.
LAYERS = (*OF_A_NODE, *CONTROL_PLANE, *NETWORKING, *EXTENSIONS, OPERATOR, UNKNOWN, WORKLOAD)

# What can break each role from anywhere in the cluster, the nearest first. Any lower layer can on the same node.
NEEDS = {
    API_SERVER: (ETCD,),
    CONTROLLERS: (API_SERVER, ETCD),
    SCHEDULER: (API_SERVER, ETCD),
    NETWORK: (API_SERVER, ETCD, PROXY),
    PROXY: (API_SERVER, ETCD),
    DNS: (NETWORK, PROXY, API_SERVER, NODE),
    **dict.fromkeys(EXTENSIONS, (NETWORK, PROXY, DNS, NODE, API_SERVER)),
    OPERATOR: (NODE, *CONTROL_PLANE, *NETWORKING, *EXTENSIONS, KUBELET, RUNTIME),
    UNKNOWN: (API_SERVER, ETCD, *NETWORKING, *EXTENSIONS, *OF_A_NODE),
}
# Each of OpenShift's operators here needs those before it. All the others need all of these.
OPERATOR_ORDER = ("etcd", "kube-apiserver", "network", "dns", "openshift-apiserver", "ingress", "authentication")

AREAS = {
    **dict.fromkeys(OF_A_NODE, "nodes"),
    **dict.fromkeys(NETWORKING, "networking"),
    **dict.fromkeys((API_SERVER, *EXTENSIONS), "kube-apiserver"),
    ETCD: "etcd",
    CONTROLLERS: "controller-manager",
    SCHEDULER: "scheduler",
    OPERATOR: "operators",
}

_OPENSHIFT_OWN = re.compile(
    r"openshift-(?:[\w-]*operator|apiserver|oauth-apiserver|authentication|ingress|cluster-version|controller-manager)"
)


def role_of_pod(namespace: str, name: str) -> str:
    role = known_component(pod_component(namespace, name))
    return role or (OPERATOR if _OPENSHIFT_OWN.fullmatch(namespace) else WORKLOAD)


def scope_of(role: str, node: str) -> Scope:
    if role in OF_A_NODE or (node and role in (NETWORK, PROXY)):
        return "node"
    return "workload" if role == WORKLOAD else "control-plane"
