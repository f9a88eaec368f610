"""The audit webhook and `planewatch watch`, on a real kube-apiserver."""

import html
import re
import signal
import subprocess
from contextlib import ExitStack

import httpx
import ryaml

from tests.builders import AUDIT_STACK, webhook_warning
from tests.site.lab import Lab
from tests.site.servers import COMMAND, wait_for

PODS = "/api/v1/namespaces/kube-system/pods"
CRASH = "".join(
    f"2024-03-12T09:14:02.2Z {line}\n" for line in (webhook_warning("09:14:02.100000") + AUDIT_STACK).splitlines()
)


def pasted_audit_config(site, token):
    page = httpx.get(
        f"{site.url}/clusters/1/connect/", cookies={"planewatch_session": site.session()}, trust_env=False
    ).text
    config = html.unescape(re.search(r'id="audit".*?<pre>(.*?)</pre>', page, re.DOTALL)[1])
    return config.replace("TOKEN", token).replace("NODE", "m0")


def grant_shipped_rbac(lab, site):
    for item in ryaml.loads(site.run("watch", "--print-rbac", "--namespace", "kube-system"))["items"]:
        root = "/api/v1" if item["apiVersion"] == "v1" else f"/apis/{item['apiVersion']}"
        scope = f"/namespaces/{item['metadata']['namespace']}" if "namespace" in item["metadata"] else ""
        lab.create(f"{root}{scope}/{item['kind'].lower()}s", item)
    return lab.create("/api/v1/namespaces/kube-system/serviceaccounts/planewatch-watch/token", {"spec": {}})["status"][
        "token"
    ]


def test_requests_events_and_a_crash_arrive_through_outages_of_either_side(site, tmp_path):
    token = site.run("token", "create", "lab", "--cluster", "lab")
    lab = Lab(tmp_path, pasted_audit_config(site, token))

    def ask(route, **query):
        return site.api.get(f"/api/v1/{route}", params={"cluster": "lab", **query}).json()

    def raise_event(reason):
        subject = {"kind": "Pod", "name": "x", "namespace": "default"}
        lab.create(
            "/api/v1/namespaces/default/events",
            {"metadata": {"name": reason.lower()}, "involvedObject": subject, "reason": reason},
        )

    def see_event(reason):
        wait_for(lambda: ask("events", reason=reason)["count"], f"the event {reason}")

    with lab.etcd(), (tmp_path / "watch.log").open("w") as log, ExitStack() as cleanup:
        with lab.apiserver(), lab.node("m0", CRASH):
            account = grant_shipped_rbac(lab, site)
            assert lab.client.get("/api/v1/secrets", headers={"Authorization": f"Bearer {account}"}).status_code == 403
            command = [
                *COMMAND,
                "watch",
                "--server",
                site.url,
                "--kubeconfig",
                lab.kubeconfig(account),
                "--namespace",
                "kube-system",
            ]
            watch = subprocess.Popen(command, env={**site.environment, "PLANEWATCH_TOKEN": token}, stderr=log)
            cleanup.callback(lambda: (watch.kill(), watch.wait(), print((tmp_path / "watch.log").read_text())))
            raise_event("First")
            see_event("First")
            wait_for(
                lambda: ask("audit/requests", user="setup", verb="create", resource="events", node="m0")["count"] == 1,
                "the audit event",
            )

            spec = {"nodeName": "m0", "containers": [{"name": "kube-apiserver", "image": "kube-apiserver:v1.29.4"}]}
            lab.create(PODS, {"metadata": {"name": "kube-apiserver-m0"}, "spec": spec})
            container = {"name": "kube-apiserver", "restartCount": 1, "image": "x", "imageID": "", "ready": False}
            lab.set_status(
                f"{PODS}/kube-apiserver-m0",
                {"containerStatuses": [{**container, "state": {"waiting": {"reason": "CrashLoopBackOff"}}}]},
            )
            wait_for(lambda: ask("findings")["count"] and ask("crashes")["crash_loops"]["count"], "the previous log")
            wait_for(lambda: ask("findings")["items"][0]["verdict"] == "confirmed", "the verdict")

            site.stop()
            raise_event("DuringOurOutage")
            wait_for(lambda: "Trying again" in (tmp_path / "watch.log").read_text(), "a failed push")
            site.start()
            see_event("DuringOurOutage")
            watch.send_signal(signal.SIGSTOP)

        # A new server's cache begins after these changes, so the collector's versions have expired.
        with lab.apiserver():
            lab.client.delete(f"{PODS}/kube-apiserver-m0?gracePeriodSeconds=0").raise_for_status()
            raise_event("WhileItWasAway")
        with lab.apiserver():
            watch.send_signal(signal.SIGCONT)
            see_event("WhileItWasAway")
            wait_for(lambda: not ask("crashes")["crash_loops"]["count"], "the deletion")
        assert ask("events", namespace="default", q="x")["count"] == 3
        assert ask("crashes")["groups"]["items"][0]["count"] == 1
        verbs = {
            group["value"]
            for group in ask("audit", user="*planewatch-watch", resource="!secrets", by="verb")["groups"]["items"]
        }
        assert verbs == {"list", "watch", "get"}
        said = (tmp_path / "watch.log").read_text()
        assert "ciliumidentities: this cluster has none" in said
        assert "its watch expired" in said
        watch.send_signal(signal.SIGINT)
        assert watch.wait(30) == 0
