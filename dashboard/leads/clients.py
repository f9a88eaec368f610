"""Leads from the audit log: clients whose request rate jumped."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from dashboard.filters import AuditFilters
from dashboard.leads import rates
from dashboard.leads.coverage import LoggedPeriod, periods_for
from dashboard.leads.focus import Focus
from dashboard.leads.lead import Harvest, Lead, Reason
from dashboard.queries import audit
from dashboard.queries.bulk import utc
from ingest.analysis.api import mask
from patterns.signals import Citation

_LEAST_REQUESTS = 30
_MOST_CLIENTS = 200
_MOST_VOLUME_POINTS = 4
_LARGE_SHARE = 0.25
# Kubelets count as one client, or a herd of them would fill the list with one lead each.
_CLIENT = """if(starts_with("user", 'system:node:'), 'system:node:*', coalesce("user", ''))"""


def client_leads(focus: Focus, sources: Sequence[LoggedPeriod], files: Sequence[Path]) -> Harvest:
    harvest = Harvest()
    audited = [span for span in sources if span.is_audit]
    if not (files and any(span.overlaps(focus.start, focus.end) for span in audited)):
        harvest.admit("no_audit", "No audit log covers this window, so its clients and their writes are unknown.")
        return harvest
    periods = periods_for(focus.start, focus.end, audited)
    exposure = rates.Exposure.of(audited, periods)
    if not exposure.baseline:
        harvest.admit("no_audit_baseline", "No audit log covers the time before the window, so no rate was compared.")
        return harvest
    if periods.is_borrowed:
        harvest.admit(
            "short_audit_baseline",
            "The audit log begins inside the window, so its first third stands in for a baseline.",
        )
    with audit.select_requests(files, AuditFilters(start=periods.since, end=periods.end)) as selection:
        rows = selection.rows(f"""
            , kinds AS (
                SELECT {_CLIENT} AS client, {periods.stretch_of("received")} AS stretch, verb, resource,
                    count(*) AS requests, arg_min((received, file_id, line), received) AS earliest
                FROM selected GROUP BY ALL
            ), clients AS MATERIALIZED (
                SELECT client, stretch, sum(requests)::BIGINT AS total,
                    arg_max((concat_ws(' ', verb, resource), earliest), (requests, earliest)) AS commonest
                FROM kinds GROUP BY ALL
            )
            SELECT *, (SELECT sum(total) FROM clients WHERE stretch = 0) FROM clients WHERE client IN (
                SELECT client FROM clients WHERE stretch = 0 AND total >= {_LEAST_REQUESTS}
                ORDER BY total DESC LIMIT {_MOST_CLIENTS}
            )
        """)
    stretches: dict[str, dict[int, int]] = defaultdict(dict)
    for client, stretch, total, *_ in rows:
        stretches[client][stretch] = total
    for client, stretch, total, (request, (time, file, line)), everyone in rows:
        if stretch or not (jump := rates.compare(stretches[client], exposure, "request")):
            continue
        reasons = [jump, *rates.volume(total, _MOST_VOLUME_POINTS)]
        if total >= _LARGE_SHARE * everyone:
            reasons.append(Reason(f"It sent {total / everyone:.0%} of the window's requests.", 2))
        title, cited = mask(f"{client or 'An unnamed client'}, mostly {request}"), [Citation("", line, "", file)]
        harvest.leads.append(
            Lead("client", title, reasons, cited, utc(time), total, "", "audit", {"user": mask(client)})
        )
    return harvest
