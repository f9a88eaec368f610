"""Causes that logs show, with no status beside them."""

import json

import pytest

from tests.builders import klog
from tests.outages import WORKING_NODES, node

REFUSED_BY_ETCD = (
    'grpc: addrConn.createTransport failed to connect to {Addr: "127.0.0.1:31999"}. Err: connection refused'
)
LEASE = 'error retrieving resource lock kube-system/kube-scheduler: Get "https://127.0.0.1:40001/apis/coordination.k8s.io/v1/leases": context deadline exceeded'


def at(second):
    return f"09:{second // 60:02}:{second % 60:02}.000000"


def whole_log(*lines, until=0):
    """Long enough not to be taken for a paste."""
    start = "".join(klog(at(0), f"FLAG: --option-{n}") for n in range(450))
    return start + "".join(lines) + (klog(at(until), "synced") if until else "")


def repeated(message, seconds, level="E"):
    return "".join(klog(at(second), message, level) for second in seconds)


def zap(second, message, level="info", **fields):
    return json.dumps({"level": level, "ts": f"2024-03-12T{at(second)}Z", "msg": message, **fields}) + "\n"


def scheduler_that_loses_its_lease():
    lost = klog(at(75), "failed to renew lease kube-system/kube-scheduler: timed out waiting for the condition")
    return whole_log(repeated(LEASE, (65, 70), "E"), lost, klog(at(75), '"Leaderelection lost"', "E"))


@pytest.mark.parametrize(
    "line",
    [
        klog(at(1), "listen tcp :2380: bind: address already in use", "F"),
        klog(at(1), '"command failed" err="listen tcp :2380: bind: address already in use"', "E"),
        zap(1, "discovery failed", "fatal", error="listen tcp :2380: bind: address already in use"),
        'time="2024-03-12T09:00:01Z" level=fatal msg="listen tcp :2380: bind: address already in use"\n',
        "FATA[0001] listen tcp :2380: bind: address already in use\n",
        "2024-03-12 09:00:01.000000 C | etcdmain: listen tcp :2380: bind: address already in use\n",
        "Error: listen tcp :2380: bind: address already in use\n",
        zap(1, "cannot listen", "error", error="bind: address already in use") + "panic: cannot listen\n",
        "etcd[7]: bind: address already in use\nsystemd[1]: etcd.service: Main process exited, code=exited, status=1/FAILURE\n",
    ],
)
def test_an_exit_is_read_in_every_form(diagnose, line):
    # A journal is read line by line only when it is short.
    diagnosis = diagnose({"etcd.log": line if line.startswith("etcd[") else whole_log(line)})
    (cause,) = diagnosis.causes
    assert (diagnosis.state, cause.verdict, cause.reason) == ("failing", "likely", "address-in-use")
    assert cause.summary.startswith("etcd exited")
    assert "address already in use" in cause.evidence[0].text


def test_an_exit_that_fits_no_reason_is_still_quoted_and_outweighs_earlier_noise(diagnose):
    noise = klog(at(1), "open /etc/optional: no such file or directory", "W")
    (cause,) = diagnose({"kubelet.log": whole_log(noise, klog(at(2), "the flux capacitor is upside down", "F"))}).causes
    assert cause.summary == "kubelet exited: “the flux capacitor is upside down”."


def test_the_cause_in_one_log_comes_before_the_lost_lease_in_another(diagnose):
    files = {
        "etcd.log": whole_log(zap(60, "failed to save", "fatal", error="write wal: no space left on device")),
        "kube-apiserver.log": whole_log(repeated(REFUSED_BY_ETCD, range(61, 120, 5), "W")),
        "kube-scheduler.log": scheduler_that_loses_its_lease(),
    }
    (cause,) = diagnose(files).causes
    assert (cause.subject.name, cause.reason) == ("etcd", "no-space")
    assert any("lost its lease" in text for text in cause.explains)


def test_a_component_that_all_fail_to_reach_is_the_cause_and_its_log_is_what_is_missing(diagnose):
    server = {"kube-apiserver.log": whole_log(repeated(REFUSED_BY_ETCD, range(61, 120, 5), "W"))}
    (cause,) = diagnose(server).causes
    assert (cause.title, cause.collect[0].what) == ("etcd cannot be reached", "The log of etcd")

    (cause,) = diagnose({**server, "etcd.log": zap(0, "ready to serve")}).causes
    assert "its own log falls silent" in cause.summary
    assert (cause.collect, cause.evidence[-1].file) == ([], "etcd.log")


@pytest.mark.parametrize(
    ("seconds", "end", "state"),
    [
        (range(0, 600, 5), 600, "failing"),
        ((1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024), 1800, "failing"),
        (range(0, 300, 5), 1800, "recovered"),
        ((1, 2, 3), 600, "unknown"),
        ((1, 2, 1799), 1800, "unknown"),
    ],
    ids=["steady", "backing off", "ended", "a blip", "two blips"],
)
def test_errors_count_when_they_never_stop(diagnose, seconds, end, state):
    assert (
        diagnose({"kube-apiserver.log": whole_log(repeated(REFUSED_BY_ETCD, seconds, "W"), until=end)}).state == state
    )


def test_errors_at_two_starts_are_not_one_long_run(diagnose):
    start = "".join(
        klog(at(second), "Version: v1.30.2") + repeated(REFUSED_BY_ETCD, [second] * 5, "W") for second in (1, 30)
    )
    assert diagnose({"kube-apiserver.log": whole_log(start)}).causes == []


def test_an_exit_is_over_once_the_program_has_run_again_for_a_while(diagnose):
    diagnosis = diagnose(
        {"kube-apiserver.log": whole_log(klog(at(1), "bad luck", "F"), klog(at(5), "Version: v1.30.2"), until=900)}
    )
    assert (diagnosis.state, diagnosis.causes[0].ongoing) == ("recovered", False)


def test_a_stop_is_a_cause_only_when_the_others_go_on(diagnose):
    stopped = {"etcd.log": zap(60, "received signal; shutting down", signal="terminated")}
    assert diagnose({**stopped, "kube-apiserver.log": whole_log(until=61)}).causes == []
    (cause,) = diagnose(
        {**stopped, "kube-apiserver.log": whole_log(repeated(REFUSED_BY_ETCD, range(61, 120, 5), "W"))}
    ).causes
    assert (cause.title, cause.verdict) == ("etcd was stopped", "likely")


def test_one_member_that_its_peers_cannot_reach_leaves_etcd_working(diagnose):
    probe = {"remote-peer-id": "b2", "error": "dial tcp 10.0.0.3:2380: connect: connection refused"}
    files = {
        "etcd.log": "".join(
            zap(second, "prober detected unhealthy status", "warn", **probe) for second in range(60, 120, 5)
        ),
        "kube-apiserver.log": whole_log(repeated(REFUSED_BY_ETCD, range(61, 120, 5), "W")),
    }
    diagnosis = diagnose(files)
    assert (diagnosis.state, [cause.title for cause in diagnosis.causes]) == (
        "impaired",
        ["The etcd member at 10.0.0.3 cannot be reached by its peers"],
    )


def test_a_log_that_ends_while_its_peers_go_on_is_worth_a_look(diagnose):
    diagnosis = diagnose({f"etcd-master-{n}.log": whole_log(until=end) for n, end in enumerate((3000, 3000, 60))})
    (cause,) = diagnosis.causes
    assert (diagnosis.state, cause.verdict, cause.node) == ("unknown", "possible", "master-2")


def test_a_ready_node_none_of_whose_logs_could_be_fetched_is_a_cause(diagnose):
    error = 'Error from server: Get "https://10.0.0.9:10250/containerLogs/shop/{0}/app": dial tcp 10.0.0.9:10250: i/o timeout\n'
    logs = {f"cluster-resources/pods/logs/shop/{name}/app.log": error.format(name) for name in ("a", "b")}
    (cause,) = diagnose(*WORKING_NODES, node("worker-9", ip="10.0.0.9"), logs).causes
    assert cause.title == "kubelet on worker-9 gave none of the 2 logs that were asked of it"


def test_one_stale_client_does_not_break_a_server(diagnose):
    refusals = repeated('"Unable to authenticate the request" err="invalid bearer token"', range(0, 600, 5))
    assert diagnose({"kube-apiserver.log": whole_log(refusals)}).state == "unknown"


def test_a_harmless_message_is_shown_as_harmless(diagnose):
    diagnosis = diagnose(klog(at(1), '"Nameserver limits exceeded" err="some have been omitted"', "E"))
    assert (diagnosis.state, diagnosis.causes) == ("unknown", [])
    assert diagnosis.summary.startswith("The only errors are known to be harmless.")
    assert diagnosis.harmless[0].source.url.startswith("https://")


def test_a_paste_with_a_patterns_symptom_gives_possible_where_a_whole_log_gives_nothing(read):
    line = zap(1, "8e9e05c52164694d is starting a new election at term 7")
    assert [(item.pattern, item.verdict) for item in read({"paste.txt": line}).findings] == [
        ("etcd-no-leader", "possible")
    ]
    assert read({"etcd.log": whole_log(line)}).findings == []
    assert read({"stream/m0/_/_/etcd/current.log": line}).findings == []
