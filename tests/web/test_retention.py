from datetime import timedelta

from django.utils import timezone

from dashboard.incidents.actions import IncidentEdit, apply
from dashboard.models import Alert, Entry, Incident
from dashboard.retention import Pruned, prune
from ingest.models import Upload
from ingest.storage import local_path
from tests.builders import RECORDED_CRASH, alert, klog


def age_everything(days):
    then = timezone.now() - timedelta(days=days)
    for model, field in ((Upload, "created"), (Alert, "last_seen"), (Incident, "opened"), (Entry, "time")):
        model.objects.update(**{field: then})


def test_what_an_open_incident_cites_is_spared_until_it_is_resolved(ingest, deliver, work):
    cited = ingest({"crash.tar.xz": RECORDED_CRASH.read_bytes()})
    pinned, idle = (ingest({f"{name}.log": klog("09:00:00.000000", name)}) for name in ("pinned", "idle"))
    deliver(alert(cluster="prod"), alert("Watchdog", cluster="prod"))
    apply(Incident.objects.first(), IncidentEdit(action="pin", file=f"{pinned.pk}:0", line=1), "sre")
    age_everything(31)
    fresh = ingest({"fresh.log": klog("09:00:00.000000", "fresh")})
    assert (prune(32), prune(30, dry_run=True), Upload.objects.count()) == (Pruned(), Pruned(1, 1, 0), 4)
    prune(30)
    assert set(Upload.objects.all()) == {cited, pinned, fresh}
    assert (Alert.objects.get().name, local_path(idle.folder).exists()) == ("KubeAPIDown", False)
    Incident.objects.update(state="resolved")
    prune(30)
    work()
    assert (list(Upload.objects.all()), Alert.objects.count(), Incident.objects.count()) == ([fresh], 0, 0)


def test_an_upload_that_has_not_been_read_is_never_pruned(send):
    send({"a.log": klog("09:00:00.000000", "waiting")})
    age_everything(31)
    assert prune(30) == Pruned()
