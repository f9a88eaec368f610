from tests.builders import AUDIT_STACK, RECORDED_CRASH, files_in, klog, webhook_echo, webhook_warning

CALLS = [webhook_warning(f"09:14:02.{n:06}") for n in range(10)]


def node_log(node, name="current.log"):
    return f"namespaces/openshift-kube-apiserver/pods/kube-apiserver-{node}/kube-apiserver/kube-apiserver/logs/{name}"


def framed(text, time="2024-03-12T09:14:02.5Z"):
    return "".join(f"{time} {line}\n" for line in text.splitlines())


def counts(analysis):
    return analysis.report["counts"]["webhook_timeouts"], analysis.report["counts"]["crashes"]


def test_overlapping_logs_count_each_call_once_even_within_a_second(read):
    assert counts(read({"a.log": "".join(CALLS[:7]), "b.log": "".join(CALLS[4:])})) == (10, 0)


def test_identical_lines_are_distinct_calls_but_not_twice_over(read):
    assert counts(read({"a.log": CALLS[0] * 3, "b.log": CALLS[0] * 2})) == (3, 0)


def test_a_warning_and_its_echo_in_different_files_are_one_call(read):
    assert counts(read({"a.log": CALLS[0], "b.log": webhook_echo("09:14:02.000100")})) == (1, 0)


def test_the_same_line_on_two_nodes_is_two_calls(read):
    log = framed(CALLS[0] + AUDIT_STACK)
    assert counts(read({node_log("m0"): log, node_log("m1"): log})) == (2, 2)


def test_a_pasted_excerpt_adds_nothing_to_the_log_it_came_from(read):
    analysis = read(
        {"pasted.txt": CALLS[0] + AUDIT_STACK, "stack.txt": AUDIT_STACK, node_log("m0"): framed(CALLS[0] + AUDIT_STACK)}
    )
    assert counts(analysis) == (1, 1)
    assert [finding.subject["node"] for finding in analysis.findings] == ["m0"]


def test_a_crash_loop_that_prints_one_dump_is_still_several_crashes(read):
    files = {
        node_log("m0", "previous.log"): framed(AUDIT_STACK),
        node_log("m0"): framed(AUDIT_STACK, "2024-03-12T09:19:02Z"),
    }
    assert counts(read(files)) == (0, 2)


def test_a_journals_short_host_name_is_the_nodes_full_name(read):
    journal = "".join(f"Mar 12 09:14:03 m0 hyperkube[1]: {line}\n" for line in AUDIT_STACK.splitlines())
    [finding] = read({"journal.log": journal, node_log("m0.example.com"): framed(CALLS[0])}).findings
    assert (finding.subject["node"], finding.verdict) == ("m0.example.com", "confirmed")


def test_timeouts_on_another_node_confirm_nothing(read):
    quiet = framed(klog("09:00:00.000000", "started"), "2024-03-12T09:00:00Z")
    [finding] = read({node_log("m0"): quiet + framed(AUDIT_STACK), node_log("m1"): framed(CALLS[0])}).findings
    assert (finding.verdict, finding.claims[1].status) == ("likely", "contradicted")


def test_the_recording_twice_gives_the_recordings_figures(read):
    files = files_in(RECORDED_CRASH)
    report = read({f"{copy}/{name}": data for copy in "ab" for name, data in files.items()}).report
    assert [report["counts"][key] for key in ("crashes", "webhook_timeouts", "audit_requests")] == [1, 3953, 813]
    assert [finding["verdict"] for finding in report["findings"]] == ["confirmed"]


def test_a_termination_log_repeats_a_crash_that_came_after_a_silence(read):
    before = klog("09:13:00.000000", "quiet")
    files = {node_log("m0"): framed(AUDIT_STACK), "static-pods/kube-apiserver/m0-termination.log": before + AUDIT_STACK}
    assert counts(read(files)) == (0, 1)


def test_a_peer_that_was_upgraded_first_does_not_excuse_the_crash(read):
    ours = CALLS[0] + AUDIT_STACK + klog("09:14:20.000000", "Version: v1.33.5")
    [finding] = read({node_log("m0"): ours, node_log("m1"): klog("09:00:00.000000", "Version: v1.34.1")}).findings
    assert (finding.release.version, finding.verdict) == ("1.33.5", "confirmed")
