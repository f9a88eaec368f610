import json

import pytest

from tests.builders import AUDIT_STACK, klog

FRAMES = ["encoding/json.mapEncoder.encode", "k8s.io/apiserver/plugin/pkg/audit/log.(*backend).logEvent"]
MESSAGE = "fatal error: concurrent map iteration and map write"


def crashes(read_one, text):
    return read_one("x.log", text).report["crashes"]


@pytest.mark.parametrize(
    "frame",
    [
        lambda line: line,
        lambda line: line.strip(),
        lambda line: f"2024-03-12T09:14:02.123456789Z {line}",
        lambda line: f"2024-03-12T11:14:02.123456789+02:00 stderr F {line}",
        lambda line: f"2024-03-12T09:14:02Z stderr P {line[:9]}\n2024-03-12T09:14:02Z stderr F {line[9:]}",
        lambda line: f"Mar 12 09:14:02 m0 hyperkube[7]: {line}".replace("\t", "#011"),
        lambda line: f"2024-03-12T09:14:02+0000 m0 hyperkube[7]: {line}",
        lambda line: f"2024-03-12T09:14:02.5+00:00 m0 kube-apiserver: {line}",
        lambda line: f"Tue 2024-03-12 09:14:02 UTC m0 hyperkube[7]: {line}",
        lambda line: f'some shipper {{job="api"}} | {line}',
        lambda line: f"[pod/kube-apiserver-m0/kube-apiserver] {line}",
        lambda line: f"\x1b[31m{line}\x1b[0m",
        lambda line: json.dumps({"log": f"{line}\n", "stream": "stderr", "time": "2024-03-12T09:14:02Z"}),
        lambda line: f"{line}\n{klog('09:14:02.000000', 'another goroutine cuts in').rstrip()}",
    ],
)
def test_a_stack_reads_the_same_under_any_framing(read_one, frame):
    [crash] = crashes(read_one, "\n".join(map(frame, AUDIT_STACK.splitlines())))
    assert (crash["message"], crash["frames"], crash["count"]) == (MESSAGE, FRAMES, 1)


def test_only_the_first_goroutine_is_the_crashing_one(read_one):
    [crash] = crashes(read_one, AUDIT_STACK + "\ngoroutine 1 [running]:\nmain.main()\n")
    assert crash["frames"] == FRAMES


def test_a_bystander_is_not_taken_for_a_missing_crashing_goroutine(read_one):
    [crash] = crashes(read_one, AUDIT_STACK.replace("[running]", "[select, 2 minutes]"))
    assert crash["frames"] == []


def test_two_processes_in_one_journal_keep_their_own_stacks(read_one):
    other = ["panic: boom", "", "goroutine 5 [running]:", "main.run()", "\tmain.go:1", "main.main()", "\tmain.go:2"]
    lines = [
        f"Mar 12 09:14:02 {host} unit[1]: {text}"
        for pair in zip(AUDIT_STACK.splitlines(), other, strict=True)
        for host, text in zip(("m0", "m1"), pair, strict=True)
    ]
    found = {crash["nodes"][0]: crash["frames"] for crash in crashes(read_one, "\n".join(lines))}
    assert found == {"m0": FRAMES, "m1": ["main.run", "main.main"]}


def test_a_header_that_prints_twice_is_one_crash(read_one):
    assert [crash["count"] for crash in crashes(read_one, f"{MESSAGE}\n{AUDIT_STACK}")] == [1]


def test_a_header_glued_to_an_unfinished_line_is_found(read_one):
    assert crashes(read_one, f"Trace[1]: [12s] END{AUDIT_STACK}")[0]["frames"] == FRAMES


def test_a_header_that_another_line_split_keeps_its_message(read_one):
    text = AUDIT_STACK.replace("fatal error: ", "fatal error: " + klog("09:00:00.000000", "GET /"))
    assert crashes(read_one, text)[0]["message"] == MESSAGE


@pytest.mark.parametrize(
    "text",
    [
        klog("09:00:00.000000", "http2: panic serving 10.0.0.1:5: boom") + "goroutine 9 [running]:\nmain.serve()\n",
        klog("09:00:00.000000", "Observed a panic: boom", "E") + "goroutine 9 [running]:\nmain.serve()\n",
        klog("09:00:00.000000", '"Pod ended" message=<')
        + "\tpanic: boom\n\tgoroutine 1 [running]:\n\tmain.main()\n >\n",
        klog("09:00:00.000000", "building") + "fatal error: stdio.h: No such file or directory\n",
    ],
    ids=["recovered by the HTTP server", "recovered by a handler", "quoted", "a compiler"],
)
def test_what_did_not_end_a_go_process_is_no_crash(read_one, text):
    assert crashes(read_one, text) == []


def test_the_fingerprint_survives_a_rebuild_but_not_another_bug(read_one):
    old = "fatal error: concurrent map writes\n\ngoroutine 1 [running]:\nruntime.throw(0x1, 0x2)\nruntime.mapassign(0x3)\ngithub.com/openshift/origin/vendor/k8s.io/x/y.(*T).Run.func1(0xc1)\n"
    new = "fatal error: concurrent map writes\n\ngoroutine 7 gp=0xc m=nil [running]:\ninternal/runtime/maps.fatal({0x9?, 0x0?})\nk8s.io/x/y.(*T).Run.func6.1({0xc2?})\n"
    groups = crashes(read_one, old + new + new.replace("Run", "Stop"))
    assert [group["count"] for group in groups] == [2, 1]


def test_a_dump_that_straddles_two_blocks_is_whole(read_one):
    filler = klog("09:00:00.000000", "x" * 100)
    [crash] = crashes(read_one, filler * (256 * 1024 // len(filler)) + AUDIT_STACK)
    assert crash["frames"] == FRAMES
    assert crash["line"] == 256 * 1024 // len(filler) + 1
