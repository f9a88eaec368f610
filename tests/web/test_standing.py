"""Chains, past findings and advisories, from upload to page."""

import json

from click.testing import CliRunner

from dashboard.models import Incident
from ingest.models import Finding
from planewatch.cli import main
from tests.builders import AUDIT_STACK, alert, json_lines, klog, webhook_warning, yaml_list


def etcd(clock, message, **fields):
    return json_lines({"level": "warn", "ts": f"2024-03-12T{clock}Z", "msg": message, **fields})


STALL = etcd("09:14:02", "slow fdatasync", took="12s") + etcd("09:14:03", "apply request took too long", took="12s")
LOSS = (
    klog("09:14:05.000000", "error retrieving resource lock kube-system/kube-scheduler: etcdserver: request timed out")
    + klog("09:14:10.000000", "failed to renew lease kube-system/kube-scheduler: timed out waiting for the condition")
    + klog("09:14:10.100000", '"Leaderelection lost"')
)
OUTAGE = {"etcd.log": STALL, "kube-scheduler.log": LOSS}
RECOVERED = {
    "etcd.log": STALL + etcd("11:00:00", "compact tree index"),
    "kube-scheduler.log": LOSS + klog("11:00:00.000000", "Successfully bound pod to node"),
}
OLD_ETCD = {"etcd.log": etcd("09:00:00", "starting an etcd server", **{"etcd-version": "3.5.17"})}
CHAIN = ["etcd-slow-disk", "leases-lost", "lease-exit"]


def analyze(folder, *options):
    return CliRunner().invoke(main, ["analyze", str(folder), *options])


def test_a_chain_is_one_card_and_one_incident_named_for_its_root(ingest, user, ask):
    cluster = ingest(OUTAGE).cluster
    assert [item["pattern"] for item in ask("findings")["items"]] == CHAIN
    incident = Incident.objects.get()
    assert (incident.title, incident.members.count()) == ("etcd waits for a slow disk", 3)
    assert ask("clusters")["items"][0]["findings"] == 3
    overview = user.get(f"/clusters/{cluster.pk}/").text
    assert overview.count('<article class="card finding') == 1
    keys = list(cluster.findings.values_list("key", flat=True))
    assert [key for key in keys if f"/findings/{key}/" in overview] == keys
    assert f"/findings/{keys[0]}/" in user.get(f"/clusters/{cluster.pk}/findings/{keys[2]}/").text


def test_a_root_that_arrives_later_takes_the_incident_over_and_links_stay_whole(ingest):
    first = ingest({"kube-scheduler.log": LOSS}).cluster.findings.first()
    cluster = ingest({"etcd.log": STALL}).cluster
    assert Incident.objects.get().title == "etcd waits for a slow disk"
    rows = list(cluster.findings.all())
    assert rows[1].key == first.key
    assert [link.key for link in rows[0].detail.chain] == [row.key for row in rows]
    assert [row.caused_by for row in rows] == ["", rows[0].key, rows[1].key]


def test_the_command_tells_the_chain_root_first(write):
    report = json.loads(analyze(write(OUTAGE), "--format", "json").stdout)
    assert [[link["pattern"] for link in chain] for chain in report["chains"]] == [CHAIN]
    lines = analyze(write(OUTAGE)).stdout.splitlines()
    assert lines[0].startswith("FAILING: etcd was held up by its disk")
    assert lines[lines.index("A chain of 3 findings, root first") + 1].startswith(
        "  - CONFIRMED: etcd was held up by its disk"
    )
    assert "PAST (confirmed): etcd was held up" in analyze(write(RECOVERED), "--format", "markdown").stdout


def test_what_has_ended_does_not_look_like_an_outage(ingest, user, ask):
    cluster = ingest(RECOVERED).cluster
    assert [item["past"] for item in ask("findings")["items"]] == [True] * 3
    [row] = ask("clusters")["items"]
    assert (row["state"], row["findings"], row["troubles"]) == ("past", 0, ["3 past findings"])
    assert "bad" not in {tile["tone"] for tile in ask("overview")["health"]}
    assert not Incident.objects.exists()
    overview = user.get(f"/clusters/{cluster.pk}/").text
    assert "Nothing is failing now. 1 earlier problem has ended." in overview
    assert "etcd was held up by its disk" in overview.partition('id="past"')[2]


def test_a_past_finding_still_explains_an_alerts_incident(ingest, deliver):
    deliver(alert("etcdHighFsyncDurations"))
    ingest(RECOVERED)
    assert Incident.objects.get().members.count() == 4


def test_a_crash_is_past_only_after_its_server_has_run_for_a_day(ingest, ask):
    crash = webhook_warning("09:14:02.100000") + AUDIT_STACK
    ingest({"kube-apiserver-master-0.log": crash})
    assert ask("clusters")["items"][0]["state"] == "confirmed"
    ingest({"kube-apiserver-master-0.log": klog("09:15:00.000000", "up") + klog("10:00:00.000000", "up", day="0313")})
    assert ask("clusters")["items"][0]["state"] == "past"
    assert Incident.objects.get().verdict == "confirmed"


def test_an_aggregated_api_is_past_once_a_later_list_shows_it_available(ingest, ask):
    def listed(status, clock):
        condition = {"type": "Available", "status": status, "lastTransitionTime": f"2024-03-12T{clock}Z"}
        service = {"kind": "APIService", "metadata": {"name": "v1.example.com"}, "spec": {"service": {"name": "api"}}}
        return {"apiservices.yaml": yaml_list({**service, "status": {"conditions": [condition]}})}

    ingest(listed("False", "09:00:00"))
    assert ask("clusters")["items"][0]["state"] == "confirmed"
    ingest(listed("True", "09:30:00"))
    assert ask("clusters")["items"][0]["state"] == "past"


def test_an_advisory_is_shown_and_is_no_finding(ingest, user, api, ask, write):
    upload = ingest(OLD_ETCD)
    report = api.get(f"/api/v1/uploads/{upload.pk}").json()["report"]
    assert [(item["pattern"], item["fixed_in"]) for item in report["advisories"]] == [
        ("etcd-watch-missed-delete", "3.5.18")
    ]
    assert (report["findings"], Finding.objects.count(), Incident.objects.count()) == ([], 0, 0)
    assert ask("clusters")["items"][0]["state"] == "quiet"
    assert "3.5.18 has the fix" in user.get(f"/clusters/{upload.cluster_id}/").text.partition('id="advisories"')[2]
    assert "never a finding" in user.get("/patterns/etcd-watch-missed-delete/").text
    result = analyze(write(OLD_ETCD), "--fail-on", "possible")
    assert (result.exit_code, "Advisories" in result.stdout) == (0, True)


def test_a_finding_stored_before_there_were_chains_still_opens(ingest, user):
    cluster = ingest({"etcd.log": STALL}).cluster
    row = cluster.findings.get()
    row.document = {
        key: value for key, value in row.document.items() if key not in ("past", "ending", "caused_by", "chain")
    }
    row.save()
    assert "held up by its disk" in user.get(f"/clusters/{cluster.pk}/findings/{row.key}/").text
    assert "held up by its disk" in user.get(f"/clusters/{cluster.pk}/").text
