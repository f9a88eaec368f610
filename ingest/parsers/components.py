"""Recognises which component wrote a log whose name does not say."""

from collections import Counter

from ahocorasick_rs import BytesAhoCorasick

_MARKERS = {
    "kube-apiserver": (
        " dispatcher.go:",
        "/dispatcher.go:",
        "external host was not specified",
        "node_authorizer",
        " storage_scheduling.go:",
        " storage_rbac.go:",
        " cacher.go:",
        "FLAG: --kubelet-client-certificate",
    ),
    "kube-controller-manager": (" controllermanager.go:", "kubernetes/pkg/controller/", " stateful_set.go:"),
    "kube-scheduler": ("kubernetes/pkg/scheduler/", "Starting Kubernetes Scheduler", " schedule_one.go:"),
    "kubelet": (" kubelet.go:", " kubelet_node_status.go:", "kubernetes/pkg/kubelet/"),
    "etcd": ('"caller":"etcdserver/', '"caller":"embed/', " etcdserver: read-only range"),
    "cilium-agent": (" subsys=", '"subsys":', "module=agent.", '"module":"agent.', "github.com/cilium/cilium/"),
    "cert-syncer": (" certsync_controller.go:",),
    "installer": ("Writing static pod manifest", 'secret manifest "/etc/kubernetes/static-pod-resources/'),
}
_OWNERS = [component for component, markers in _MARKERS.items() for _ in markers]
_SCANNER = BytesAhoCorasick([marker.encode() for markers in _MARKERS.values() for marker in markers])


def guess_component(data: bytes) -> str:
    votes = Counter(_OWNERS[index] for index, _, _ in _SCANNER.find_matches_as_indexes(data))
    return votes.most_common(1)[0][0] if votes else ""
