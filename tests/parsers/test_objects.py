import json
from datetime import UTC, datetime

import pytest
import ryaml

from ingest.formats.documents.items import yaml_items
from ingest.formats.facts import Event, Installer, NodeRevision, Pod
from ingest.formats.limits import Limits
from tests.builders import STAGED_MUST_GATHER, event, files_in, pod, yaml_list


def test_a_must_gather_gives_its_health(read):
    analysis = read(files_in(STAGED_MUST_GATHER))
    counts = analysis.report["counts"]
    assert analysis.report["versions"] == {"openshift": "4.8.2"}
    assert (counts["crashloops"], counts["degraded_operators"]) == (1, 1)
    assert [(row.current, row.target) for row in analysis.capture.all(NodeRevision)] == [(41, 0), (41, 42), (41, 0)]
    assert analysis.capture.captured_at == datetime(2025, 5, 11, 12, 53, 24, 100000, UTC)


def test_the_newer_copy_of_a_pod_wins(read):
    analysis = read({"pods.yaml": yaml_list(pod(version="10", restarts=1)), "web.yaml": ryaml.dumps(pod(version="9"))})
    assert (analysis.report["counts"]["pods"], analysis.report["counts"]["restarted_containers"]) == (1, 1)


def test_init_containers_count_as_restarted(read_one):
    text = yaml_list(pod(initContainerStatuses=[{"name": "setup", "restartCount": 2}]))
    assert read_one("p.yaml", text).report["counts"]["restarted_containers"] == 1


@pytest.mark.parametrize(
    "dump",
    [
        yaml_list,
        lambda *items: "---\n".join(map(ryaml.dumps, items)),
        lambda *items: json.dumps({"kind": "List", "items": items}, indent=2),
        lambda *items: "\n".join(json.dumps(item, indent=1) for item in items),
        lambda *items: "$ kubectl get pods -o yaml\n" + yaml_list(*items),
    ],
)
def test_each_object_knows_its_first_line(read_one, dump):
    text = dump(pod("a"), pod("b"))
    lines = text.split("\n")
    pods = read_one("saved", text).capture.all(Pod)
    assert [item.name for item in pods] == ["a", "b"]
    assert all(lines[item.line - 1].strip() in ("{", "- apiVersion: v1", "apiVersion: v1") for item in pods)
    assert pods[0].line < pods[1].line


def test_one_bad_item_costs_only_itself(read_one):
    text = yaml_list(pod("a"), pod("BROKEN"), pod("c", restarts="many"), pod("d")).replace("name: BROKEN", "name: [x")
    analysis = read_one("pods.yaml", text)
    assert [item.name for item in analysis.capture.all(Pod)] == ["a", "d"]
    messages = [problem["message"] for problem in analysis.report["problems"]]
    assert "Not valid YAML" in messages[0]
    assert "`restartCount` is not a whole number" in messages[1]


@pytest.mark.parametrize("text", [yaml_list(pod("a"), pod("b")), json.dumps({"items": [pod("a"), pod("b")]}, indent=1)])
def test_a_cut_off_list_keeps_its_first_items_and_says_so(read_one, text):
    analysis = read_one("pods", text[: text.rindex("  status" if text[0] == "a" else '"status"')])
    assert analysis.capture.all(Pod)[0].name == "a"
    assert "cut off" in analysis.report["problems"][0]["message"]


def test_an_item_of_a_garbled_kind_is_not_dropped_in_silence(read_one):
    analysis = read_one("pods.yaml", yaml_list(pod("a"), {**pod("b"), "kind": "POD"}))
    assert "`kind` is misspelt" in analysis.report["problems"][0]["message"]


def test_an_alias_bomb_is_a_problem_and_no_more(read):
    levels = "".join(f"l{n}: &l{n} [{', '.join([f'*l{n - 1}'] * 9)}]\n" for n in range(1, 12))
    analysis = read({"bomb.yaml": f"kind: Pod\nl0: &l0 [x]\n{levels}", "pods.yaml": yaml_list(pod())})
    assert analysis.report["counts"]["pods"] == 1
    assert [problem["file"] for problem in analysis.report["problems"]] == ["bomb.yaml"]


def test_items_with_no_kind_are_known_by_their_shape(read_one):
    items = [
        {key: value for key, value in item.items() if key not in ("kind", "apiVersion")} for item in (pod(), event())
    ]
    items[0]["spec"]["containers"] = []
    counts = read_one("list.yaml", ryaml.dumps({"items": items})).report["counts"]
    assert (counts["pods"], counts["events"]) == (1, 1)


def test_a_custom_kind_of_the_same_name_is_not_a_node(read_one):
    text = "apiVersion: config.openshift.io/v1\nkind: Node\nmetadata:\n  name: cluster\n"
    assert read_one("nodes.yaml", text).report["counts"]["nodes"] == 0


def test_an_event_falls_back_through_its_times_and_keeps_its_highest_count(read):
    series = event(
        "e2", None, lastTimestamp=None, series={"count": 4, "lastObservedTime": "2024-03-12T10:00:00.000000Z"}
    )
    events = read({"a.yaml": yaml_list(event(count=7), series), "b.yaml": yaml_list(event(count=3))}).capture.all(Event)
    assert [(item.count, item.last_time.hour) for item in events] == [(7, 9), (4, 10)]


def test_installers_are_the_pods_so_named_in_an_operands_namespace(read_one):
    real = pod("installer-9-retry-2-m0.example.com", "openshift-etcd", node="", phase="Failed")
    analysis = read_one("p.yaml", yaml_list(real, pod("installer-1-abc", phase="Failed")))
    [installer] = analysis.capture.all(Installer)
    assert (installer.operand, installer.revision, installer.retry, installer.node) == ("etcd", 9, 2, "m0.example.com")
    assert analysis.report["counts"]["failed_installers"] == 1


def test_a_termination_message_stands_in_for_a_missing_log(read):
    files = {
        name: data
        for name, data in files_in(STAGED_MUST_GATHER).items()
        if "master-1.east.example.com/kube-apiserver/" not in name
    }
    [listing] = [name for name in files if name.endswith("core/pods.yaml")]
    error = 'Error: missing content for serving cert "x::/etc/kubernetes/static-pod-certs/secrets/internal-loadbalancer-serving-certkey/tls.crt"'
    pods = ryaml.loads(files[listing].decode())
    pods["items"][1]["status"]["containerStatuses"][0]["lastState"]["terminated"]["message"] = error
    assert read({**files, listing: ryaml.dumps(pods)}).findings[0].verdict == "confirmed"


def test_many_comments_above_a_document_do_not_stall_the_reader(read_one):
    assert read_one("saved", "---\n" + "# note\n\n\n" * 60 + "---\n" + ryaml.dumps(pod())).report["counts"]["pods"] == 1


def test_a_document_of_countless_values_is_refused_alone(read):
    files = {"bomb.json": f"[{'{},' * 600}{{}}]", "pods.yaml": yaml_list(pod())}
    report = read(files, Limits(max_document_values=1000)).report
    [problem] = report["problems"]
    assert ("PLANEWATCH_MAX_DOCUMENT_VALUES" in problem["message"], report["counts"]["pods"]) == (True, 1)


def test_a_list_longer_than_is_held_at_once_loses_nothing(read_one):
    pods = [{**pod(f"web-{n}"), "kind": None, "spec": {"containers": []}} for n in range(4500)]
    report = read_one("pods.json", json.dumps({"items": pods, "kind": "PodList"})).report
    assert (report["counts"]["pods"], report["problems"]) == (4500, [])


def test_a_redacted_value_is_not_an_alias(read_one):
    report = read_one("pods.yaml", yaml_list(pod(podIP="ADDRESS")).replace("ADDRESS", "***HIDDEN***")).report
    assert (report["counts"]["pods"], report["problems"]) == (1, [])


MANAGED = """\
apiVersion: v1
kind: Event
message: |
  managedFields:
  - stays
  end
metadata:
  annotations:
    managedFields: stays
  managedFields:
  - manager: goes
    fieldsV1:
      f:count: {}
  name: web.1
reason: Quoted
"""


@pytest.mark.parametrize("text", [MANAGED, f"---\n{MANAGED}", "items:\n- " + MANAGED.replace("\n", "\n  ")[:-2]])
def test_only_an_objects_own_managed_fields_are_left_out(text):
    [item] = yaml_items(text, pytest.fail)
    assert item.value["metadata"] == {"annotations": {"managedFields": "stays"}, "name": "web.1"}
    assert item.value["message"] == "managedFields:\n- stays\nend\n"


def test_a_fault_after_managed_fields_keeps_its_line():
    lines = []
    assert list(yaml_items(MANAGED + "count: a: b\n", lambda line, message: lines.append(line))) == []
    assert lines == [16]
