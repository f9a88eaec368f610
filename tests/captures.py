"""Two captures of one small OpenShift cluster, a day apart, with something for every screen."""

import json

from tests.builders import audit_event, event, json_lines, pod, tar_of, webhook_warning, yaml_list

MEMBERS = {"m0": 0xD70EE276AE23755C, "m1": 0x2DEE09550BC489AF}
INSTALLER_ERROR = (
    "W0312 08:01:00.000000       1 cmd.go:466] Error getting installer pods: connection refused\n" * 3
    + "F0312 08:02:00.000000       1 cmd.go:105] timed out waiting for the condition"
)


def operator(degraded):
    conditions = [
        {"type": "Available", "status": "True"},
        {"type": "Degraded", "status": str(degraded), "lastTransitionTime": "2024-03-12T09:05:00Z"},
    ]
    return {
        "apiVersion": "config.openshift.io/v1",
        "kind": "ClusterOperator",
        "metadata": {"name": "etcd"},
        "status": {"conditions": conditions},
    }


def rollout_event(uid, reason, message, time):
    metadata = {"name": uid, "uid": uid, "namespace": "openshift-etcd-operator"}
    return event(
        uid, reason=reason, message=message, metadata=metadata, type="Normal", lastTimestamp=f"2024-03-12T{time}Z"
    )


def etcd_log(*records):
    return json_lines(
        *({"level": "warn", "ts": f"2024-03-12T{time}Z", "msg": message, **fields} for time, message, fields in records)
    )


def capture(day, *, release, restarts, degraded, revision, alarms):
    installer = pod("installer-4-m0", "openshift-etcd", "m0", phase="Failed")
    ended = {
        "exitCode": 1,
        "message": INSTALLER_ERROR,
        "startedAt": "2024-03-12T08:00:00Z",
        "finishedAt": "2024-03-12T08:02:00Z",
    }
    installer["status"]["containerStatuses"][0]["state"] = {"terminated": ended}
    statuses = [{"nodeName": "m0", "currentRevision": revision, "lastFailedRevision": 4}]
    webhook = {
        "name": "tag.example.com",
        "failurePolicy": "Ignore",
        "timeoutSeconds": 7,
        "rules": [{"operations": ["DELETE"], "resources": ["pods"]}],
    }
    objects = [
        {
            "kind": "ClusterVersion",
            "metadata": {"name": "version"},
            "status": {"history": [{"state": "Completed", "version": release}]},
        },
        operator(degraded),
        {
            "kind": "Etcd",
            "metadata": {"name": "cluster"},
            "status": {"latestAvailableRevision": revision, "nodeStatuses": statuses},
        },
        {"kind": "MutatingWebhookConfiguration", "metadata": {"name": "tags"}, "webhooks": [webhook]},
        installer,
        pod(node="m1", restarts=restarts),
        event(),
        rollout_event(
            "r1", "RevisionTriggered", 'new revision 5 triggered by "configmap/etcd-pod has changed"', "08:10:00"
        ),
        rollout_event(
            "r2",
            "NodeTargetRevisionChanged",
            'Updating node "m0" from revision 3 to 5 because it is oldest',
            "08:11:00",
        ),
        rollout_event(
            "r3",
            "NodeCurrentRevisionChanged",
            'Updated node "m0" from revision 3 to 5 because static pod is ready',
            "08:14:00",
        ),
    ]
    status = [
        {
            "Endpoint": f"https://{name}:2379",
            "Status": {
                "header": {"member_id": number},
                "version": "3.5.16",
                "dbSize": 900 * 1024**2,
                "leader": MEMBERS["m0"],
            },
        }
        for name, number in MEMBERS.items()
    ]
    elected = ("09:01:00", f"raft.node: 1 elected leader {MEMBERS['m0']:x} at term 8", {})
    logs = "namespaces/openshift-etcd/pods/etcd-{}/etcd/etcd/logs/current.log"
    return tar_of(
        {
            "timestamp": f"2024-03-{day} 10:00:00 +0000 UTC\n",
            "objects.yaml": yaml_list(*objects),
            "etcd_info/member_list.json": json.dumps(
                {"header": {}, "members": [{"ID": number, "name": name} for name, number in MEMBERS.items()]}
            ),
            "etcd_info/endpoint_status.json": json.dumps(status),
            "etcd_info/alarm_list.json": json.dumps(
                {"alarms": [{"memberID": MEMBERS["m0"], "alarm": 1}]} if alarms else {}
            ),
            logs.format("m0"): etcd_log(
                ("09:00:00", "enabled backend quota", {"quota-size-bytes": 1024**3}),
                elected,
                ("09:02:00", "slow fdatasync", {"took": "1.5s"}),
                ("09:02:01", "slow fdatasync", {"took": "2.5s"}),
            ),
            logs.format("m1"): etcd_log(elected, ("09:02:00.5", "apply request took too long", {"took": "310ms"})),
            "kube-apiserver.log": webhook_warning("09:14:02.100000", cause="password=hunter2hunter2 timed out"),
            "audit.log": json_lines(
                *(
                    audit_event(n, f"2024-03-12T09:14:0{n}", stageTimestamp=f"2024-03-12T09:14:0{n}.{n}00000Z")
                    for n in range(1, 4)
                ),
                audit_event("w", user="system:node:m1", verb="watch", stageTimestamp="2024-03-12T09:24:00Z"),
                audit_event("e", user="bob_1", code=503, userAgent="=cmd|' /c calc'!A0"),
            ),
        }
    )


MONDAY = {"monday.tar": capture(12, release="4.15.1", restarts=1, degraded=True, revision=5, alarms=True)}
TUESDAY = {"tuesday.tar": capture(13, release="4.15.2", restarts=3, degraded=False, revision=6, alarms=False)}
