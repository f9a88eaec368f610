from importlib import import_module

from ingest.formats.facts import Pod
from ingest.models import Container, Crash
from tests.builders import AUDIT_STACK, pod, yaml_list


def test_the_released_functions_over_stored_rows_still_work(ingest, read, catalog):
    rows, state, matching = (import_module(f"ingest.{name}") for name in ("rows", "current_state", "analysis.matching"))
    files = {"pods.yaml": yaml_list(pod(restarts=1)), "stack.log": AUDIT_STACK}
    upload = ingest(files)
    rows.replace_rows(upload, read({**files, "pods.yaml": yaml_list(pod(restarts=2))}).capture)
    state.mark_current(upload.cluster, [upload])
    assert [item.restarts for item in Container.of(upload.cluster)] == [2]
    assert [fact.name for _, fact in state.current_facts([Pod], [upload])] == ["web"]
    material = matching.Material(rows.load_signals([upload], str), rows.load_coverage([upload]), [], [], str)
    Crash.objects.all().delete()
    import_module("ingest.derived_rows").DerivedRows(matching.gather(material, catalog.patterns)).save(upload.cluster)
    assert Crash.objects.count() == 1
