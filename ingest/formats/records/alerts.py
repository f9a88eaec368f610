"""Alerts inside a bundle: Prometheus's rules reply, its alerts reply, and an Insights archive's bare list."""

from ingest.formats.documents.view import View
from ingest.formats.facts import CapturedAlert
from ingest.formats.output import occurrence_key, safe_text
from ingest.formats.records.base import Record

_FORMAT = "alerts"


def read_alerts(record: Record) -> bool:
    view, data = View(record.value), record.value.get("data")
    if isinstance(data, dict) and ("groups" in data or "alerts" in data):
        in_rules = (
            alert for group in view.each("data.groups") for rule in group.each("rules") for alert in rule.each("alerts")
        )
        alerts = [*in_rules, *view.each("data.alerts")]
    elif isinstance(labels := record.value.get("labels"), dict) and "alertname" in labels:
        alerts = [view]
    else:
        return False
    record.output.format = _FORMAT
    for alert in alerts:
        pairs = {safe_text(name): safe_text(str(value)) for name, value in alert.mapping("labels").items()}
        since = alert.time("activeAt", "startsAt")
        fact = CapturedAlert(
            key=occurrence_key(repr(sorted(pairs.items())), str(since)).hex(),
            file=record.output.number,
            line=record.line_of('"alertname"'),
            name=pairs.get("alertname", ""),
            state=alert.name("state") or "firing",
            labels=pairs,
            summary=alert.message("annotations.summary", "annotations.message", "annotations.description"),
            since=since,
        )
        record.output.add_fact(fact, _FORMAT, "alerts")
    return True
