import pytest

from tests.builders import SAMPLES, audit_event, event, files_in, json_lines, klog, yaml_list

RECORDING = files_in(SAMPLES / "cold-restart.tar.xz")


@pytest.mark.parametrize(
    ("names", "verdict"),
    [(list(RECORDING), "confirmed"), (["audit.log"], "confirmed"), (["kube-apiserver-2.log"], "likely")],
)
def test_the_recorded_cold_start_is_found_from_either_source(read, names, verdict):
    [finding] = read({name: RECORDING[name] for name in names}).findings
    assert finding.verdict == verdict
    assert finding.claims[0].text.startswith("40 nodes were denied 40 different reads")


def test_a_start_in_both_a_log_and_the_audit_log_is_one_start(read):
    assert len(read(RECORDING).evidence.signals("apiserver.start")) == 2


def test_an_audit_log_that_opens_mid_life_shows_no_start(read_one):
    servers = [
        {**audit_event(n, f"2024-03-12T09:00:0{n}"), "user": {"username": "system:apiserver", "uid": "ab"[n % 2]}}
        for n in range(4)
    ]
    assert read_one("audit.log", json_lines(*servers)).evidence.signals("apiserver.start") == ()


@pytest.mark.parametrize(
    "message",
    [
        "NODE DENY: unknown node w1 cannot get secret shop/db",
        'NODE DENY: \'w1\' &authorizer.AttributesRecord{Verb:"get", Namespace:"shop", APIGroup:"", Resource:"secrets", Subresource:"", Name:"db"}',
        'NODE DENY: node "w1" cannot get unknown secret shop/db',
        '"NODE DENY" err="node \'w1\' cannot get secret shop/db, no relationship to this object was found"',
        '"NODE DENY" err="unknown node \\"w1\\" cannot get secret shop/db"',
        'secrets "db" is forbidden: User "system:node:w1" cannot get resource "secrets" in API group "" in the namespace "shop": no path found to object',
    ],
)
def test_each_wording_of_a_denial_names_the_same_read(read_one, message):
    [signal] = read_one("x.log", klog("09:00:00.000000", message)).evidence.signals("node.denied")
    assert signal.get("read") == "w1 secrets shop/db"


def test_the_spiral_is_told_as_consequence(read):
    denials = "".join(
        klog("09:00:01.000000", f"NODE DENY: unknown node w{n} cannot get secret shop/db") for n in range(5)
    )
    log = (
        klog("09:00:00.000000", "Serving securely on [::]:6443")
        + denials
        + klog("09:02:00.000000", "Serving securely on [::]:6443")
    )
    kill = event(
        reason="Killing",
        message="Container kube-apiserver failed liveness probe, will be restarted",
        lastTimestamp="2024-03-12T09:01:30Z",
    )
    audit = json_lines(*(audit_event(n, "2024-03-12T09:00:30", code=429) for n in range(12)))
    findings = read({"kube-apiserver.log": log, "audit.log": audit, "events.yaml": yaml_list(kill)}).findings
    [finding] = [item for item in findings if item.pattern == "node-authorizer-cold-start"]
    parts = [(claim.clause, claim.part) for claim in finding.account]
    assert parts == [
        ("start", "cause"),
        ("denials", "failure"),
        *((name, "consequence") for name in ("throttled", "killed", "restarted")),
    ]


@pytest.mark.parametrize(("mark", "verdict"), [("", "possible"), ("early=true self=false", "confirmed")])
def test_an_audit_log_without_the_servers_own_requests_rules_nothing_out(read_one, mark, verdict):
    def reads(time, code, **notes):
        target = {"resource": "secrets", "namespace": "shop", "name": "db"}
        return [
            audit_event(
                f"{time}{n}", f"2024-03-12T{time}", f"system:node:w{n}", code=code, objectRef=target, annotations=notes
            )
            for n in range(12)
        ]

    denied = {"authorization.k8s.io/decision": "forbid", "authorization.k8s.io/reason": "no path found to object"}
    log = json_lines(
        *reads("08:58:00", 200),
        *reads("09:00:00", 403, **denied, **{"apiserver.k8s.io/startup": mark}),
        *reads("09:01:00", 200),
    )
    assert read_one("audit.log", log).findings[0].verdict == verdict
