"""Broken clusters in the forms that people bring them. All of it is invented."""

from tests.builders import yaml_list

NO_CNI = (
    "container runtime network not ready: NetworkReady=false reason:NetworkPluginNotReady message:Network plugin "
    "returns error: No CNI configuration file in /etc/kubernetes/cni/net.d/. Has your network provider started?"
)
SINCE = "2024-03-12T09:05:00Z"


def condition(kind, status, message="", reason="", since=SINCE):
    return {"lastTransitionTime": since, "message": message, "reason": reason, "status": str(status), "type": kind}


def api_object(kind, name, namespace=None, api="v1", metadata=None, spec=None, **status):
    metadata = {"name": name, **({"namespace": namespace} if namespace else {}), **(metadata or {})}
    return {"apiVersion": api, "kind": kind, "metadata": metadata, "spec": spec or {}, "status": status}


def node(name, not_ready="", *, master=False, cordoned=False, annotations=None, more=(), version="v1.30.2", ip=""):
    labels = {"node-role.kubernetes.io/control-plane": ""} if master else {}
    return api_object(
        "Node",
        name,
        metadata={"labels": labels, "annotations": annotations or {}},
        spec={"unschedulable": cordoned},
        conditions=[condition("Ready", not not_ready, not_ready or "kubelet is posting ready status"), *more],
        addresses=[{"type": "InternalIP", "address": ip}],
        nodeInfo={"kubeletVersion": version},
    )


def operator(name, degraded="", unavailable=""):
    conditions = [condition("Available", not unavailable, unavailable), condition("Degraded", bool(degraded), degraded)]
    return api_object("ClusterOperator", name, api="config.openshift.io/v1", conditions=conditions)


def pod(name, namespace="shop", on="worker-1", *, container="app", waiting="", message="", last=None, **status):
    state = {"waiting": {"reason": waiting, "message": message}} if waiting else {"running": {"startedAt": SINCE}}
    ended = {"terminated": {"finishedAt": SINCE, **last}} if last else {}
    found = {
        "name": container,
        "ready": not waiting,
        "restartCount": 5 * bool(last),
        "state": state,
        "lastState": ended,
    }
    status = {"phase": "Running", "containerStatuses": [found], **status}
    return api_object("Pod", name, namespace, spec={"nodeName": on}, **status)


def crashing(name, namespace="shop", on="worker-1", container="app", **last):
    return pod(name, namespace, on, container=container, waiting="CrashLoopBackOff", last={"exitCode": 1, **last})


def unschedulable(name, namespace, message):
    conditions = [condition("PodScheduled", False, message, "Unschedulable")]
    return api_object("Pod", name, namespace, phase="Pending", conditions=conditions)


def deployment(name, namespace, ready, desired, *conditions):
    status = {"readyReplicas": ready, "replicas": desired, "conditions": list(conditions)}
    return api_object("Deployment", name, namespace, "apps/v1", spec={"replicas": desired}, **status)


def warning(kind, name, reason, message, namespace="shop", count=5, time="2024-03-12T09:10:00Z", **extra):
    return {
        "apiVersion": "v1",
        "kind": "Event",
        "metadata": {"name": f"{name}.{reason}.{time}", "namespace": namespace},
        "involvedObject": {"kind": kind, "name": name},
        "type": "Warning",
        "reason": reason,
        "message": message,
        "count": count,
        "lastTimestamp": time,
        **extra,
    }


WORKING_NODES = [node("master-0", master=True), node("worker-1"), node("worker-2")]

_BAD_MASTER = (
    'NodeControllerDegraded: The master nodes not ready: node "master-2.lab.example" not ready since '
    f"2024-03-12 09:04:10 +0000 UTC because KubeletNotReady ({NO_CNI})"
)
ONE_BAD_MASTER = yaml_list(
    operator("console"),
    operator("etcd", f"EtcdMembersDegraded: 2 of 3 members are available\n{_BAD_MASTER}"),
    operator("kube-apiserver", _BAD_MASTER),
    operator("kube-controller-manager", _BAD_MASTER),
    operator("kube-scheduler", _BAD_MASTER),
    operator("network"),
)


def _undrained(name):
    reason = (
        f"failed to drain node: {name} after 1 hour. Please see machine-config-controller logs for more information"
    )
    prefix = "machineconfiguration.openshift.io/"
    return reason, node(name, cordoned=True, annotations={f"{prefix}state": "Degraded", f"{prefix}reason": reason})


_STUCK = {name: _undrained(name) for name in ("worker-1", "worker-2")}
_POOL_MESSAGE = ", ".join(f'Node {name} is reporting: "{reason}"' for name, (reason, _) in _STUCK.items())
STALLED_DRAIN = {
    "nodes.yaml": yaml_list(node("master-0", master=True), *(stuck for _, stuck in _STUCK.values())),
    "pools.yaml": yaml_list(
        api_object(
            "MachineConfigPool",
            "worker",
            api="machineconfiguration.openshift.io/v1",
            conditions=[condition("NodeDegraded", True, _POOL_MESSAGE), condition("Degraded", True)],
        )
    ),
    "operators.yaml": yaml_list(operator("etcd"), operator("machine-config", "pool worker is not ready, retrying")),
}

_TIMES = "Tue, 12 Mar 2024 10:20:00 +0100   Tue, 12 Mar 2024 10:05:00 +0100"
DESCRIBED_NODE = f"""\
sre@laptop:~$ kubectl describe node worker-7
Name:               worker-7
Roles:              <none>
Annotations:        node.alpha.kubernetes.io/ttl: 0
Unschedulable:      false
Conditions:
  Type             Status  LastHeartbeatTime                 LastTransitionTime                Reason                       Message
  ----             ------  -----------------                 ------------------                ------                       -------
  MemoryPressure   False   {_TIMES}   KubeletHasSufficientMemory   kubelet has sufficient memory available
  Ready            False   {_TIMES}   KubeletNotReady              container runtime is down
Addresses:
  InternalIP:  10.0.0.7
System Info:
  Kubelet Version:            v1.30.2
Events:
  Type     Reason               Age   From     Message
  ----     ------               ----  ----     -------
  Warning  InvalidDiskCapacity  52m   kubelet  invalid capacity 0 on image filesystem
"""
