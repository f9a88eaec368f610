"""Evidence as it would be streamed: lists of objects, log records and audit events, oldest first."""

import random
from datetime import UTC, datetime, timedelta

from tests.builders import AUDIT_STACK, audit_event, event, klog, webhook_echo, webhook_error, webhook_warning
from tests.outages import node

NOON = datetime(2024, 3, 12, 12, tzinfo=UTC)


def at(seconds):
    return NOON + timedelta(seconds=seconds)


def stamp(seconds):
    return f"{at(seconds):%Y-%m-%dT%H:%M:%SZ}"


def clock(seconds):
    return f"{at(seconds):%H:%M:%S.%f}"


def day(seconds):
    return f"{at(seconds):%m%d}"


def record(seconds, line, container="kube-apiserver", host="m0", **extra):
    """As Fluent Bit sends it."""
    place = {"pod_name": f"{container}-{host}", "namespace_name": "kube-system", "container_name": container}
    return {"date": at(seconds).timestamp(), "log": line.rstrip("\n"), "kubernetes": {**place, "host": host}, **extra}


def failing_webhook(first, stop, step=1, name="tag.example.com", policy="closed", host="m0"):
    return [
        record(second, webhook_warning(clock(second), name, policy=policy, day=day(second)), host=host)
        for second in range(first, stop, step)
    ]


def api_server(version, restarts=0, reason="Error", exited=0, host="m0"):
    ended = {"exitCode": 137 if reason == "OOMKilled" else 2, "reason": reason, "finishedAt": stamp(exited)}
    container = {
        "name": "kube-apiserver",
        "restartCount": restarts,
        "ready": True,
        "state": {"running": {"startedAt": stamp(exited + 5)}},
        "lastState": {"terminated": ended} if restarts else {},
    }
    name = f"kube-apiserver-{host}"
    return {
        "apiVersion": "v1",
        "kind": "Pod",
        "metadata": {"name": name, "namespace": "kube-system", "uid": name, "resourceVersion": str(version)},
        "spec": {"nodeName": host},
        "status": {"phase": "Running", "containerStatuses": [container]},
    }


def refused_create(count):
    message = f"Error creating: Internal error occurred: {webhook_error('policy.example.com')}"
    times = {"firstTimestamp": stamp(0), "lastTimestamp": stamp(10 * (count - 1))}
    subject = {"kind": "ReplicaSet", "name": "web-5d9c7", "namespace": "shop"}
    return event("refused", count, "FailedCreate", message, involvedObject=subject, **times)


def versioned(item, version):
    return {**item, "metadata": {**item["metadata"], "resourceVersion": str(version)}}


def own_request(second, uid, uri="/api/v1/namespaces/default"):
    user = {"username": "system:apiserver", "uid": uid}
    extra = {"requestURI": uri, "userAgent": "kube-apiserver/v1.24.3 (linux/amd64)"}
    return {**audit_event(f"own-{second}", stamp(second)[:-1], **extra), "user": user}


def bad_afternoon(seed):
    """A webhook that times out for an hour, a crash in the middle of it, a failing etcd, and objects that change."""
    chance = random.Random(seed)
    crash = chance.randrange(900, 2700)
    api = failing_webhook(0, 3600, chance.choice([2, 5]), policy="open")
    api += [record(second, webhook_echo(clock(second + 0.001))) for second in range(0, 3600, 70)]
    api += failing_webhook(chance.randrange(3000), 3600, 7, "gate.example.com")
    # Equal lines, in one second.
    api += failing_webhook(100, 101, policy="open") * 3
    api += [record(crash + 0.5, line) for line in AUDIT_STACK.splitlines()]
    api += [record(crash + 5, klog(clock(crash + 5), "Version: v1.24.3"))]
    long_line = webhook_warning(clock(50.25), "split.example.com", policy="open")
    api += [record(50.25, long_line[:70], _p="P"), record(50.25, long_line[70:])]
    full = "failed to write: write /var/lib/etcd/member/wal/0.tmp: no space left on device"
    etcd = [record(second, klog(clock(second), full, "E"), "etcd", "m1") for second in range(3000, 3600, 20)]
    requests = [audit_event(second, stamp(second)[:-1]) for second in range(0, 3600, 45)]
    requests += [own_request(second, "before" if second < crash else "after") for second in range(0, 3600, 60)]
    objects = [
        versioned(node("m0", master=True), 1),
        versioned(node("m1", master=True), 2),
        versioned(node("w1"), 3),
        api_server(4),
        refused_create(1),
        api_server(5, 1, "OOMKilled", 300),
        api_server(6, 2, "Error", crash),
        refused_create(40),
        versioned(node("w1", "Kubelet stopped posting node status."), 7),
    ]
    return {
        "objects": objects,
        "logs": sorted([*api, *etcd], key=lambda item: item["date"]),
        "audit/m0": sorted(requests, key=lambda item: item["stageTimestamp"]),
    }
