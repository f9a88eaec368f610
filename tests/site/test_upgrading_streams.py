"""A data folder written by the second release, with streams, opens whole. Its archive holds that release's answers."""

import json

import pytest

from tests.builders import event, klog, pod
from tests.site.servers import wait_for
from tests.site.test_upgrading import as_far_as, opened


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with opened("second-release.tar.xz", tmp_path_factory.mktemp("upgraded")) as running:
        yield running


def get(site, route):
    return site.api.get(f"/api/v1/{route}").raise_for_status().json()


def test_every_answer_of_the_release_still_holds(site):
    assert "Looking into live." in json.dumps(site.recorded["answers"])
    for route, old in site.recorded["answers"].items():
        assert as_far_as(old, get(site, route)) == old, route


def test_the_batch_that_was_waiting_is_read(site):
    def reported():
        return next(item for item in get(site, "clusters")["items"] if item["name"] == "waiting")["reported"]

    assert "Objects" in wait_for(reported, "the batch")


@pytest.mark.parametrize("cluster", ["prod", "live", "cni"])
def test_findings_keep_their_keys_when_the_old_evidence_is_evaluated_again(site, cluster):
    def names(findings):
        return [(item["key"], item["verdict"], item["headline"]) for item in findings["items"]]

    site.ingest(cluster, {"other.log": klog("09:00:00.000000", "hello").encode()})
    recorded = site.recorded["answers"]
    assert names(get(site, f"findings?cluster={cluster}")) == names(recorded[f"findings?cluster={cluster}"]) != []
    for screen in ("events", "crashes", "webhooks", "rollouts", "identities", "audit/requests"):
        old = recorded[route := f"{screen}?cluster={cluster}"]
        assert as_far_as(old, get(site, route)) == old, route


def test_a_new_copy_of_an_object_replaces_the_one_that_the_release_stored(site):
    def restarts():
        containers = (item["container"] for item in get(site, "crashes?cluster=live")["restarts"]["items"])
        return {item["pod"]: item["restarts"] for item in containers}

    assert restarts() == {"web": 2}
    items = [pod("web", restarts=3, version="9"), event(count=3)]
    site.api.post("/api/v1/streams/objects?cluster=live", json=items).raise_for_status()
    wait_for(lambda: restarts() == {"web": 3}, "the new copy", seconds=60)
    assert [item["count"] for item in get(site, "events?cluster=live")["items"]] == [5]
