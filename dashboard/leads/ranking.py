"""Puts the leads of every kind in one order, and fetches the lines that they cite."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from dashboard.leads.changes import change_leads
from dashboard.leads.clients import client_leads
from dashboard.leads.coverage import spans
from dashboard.leads.focus import LONGEST_WINDOW, Focus, LeadFilters, choose_focus
from dashboard.leads.lead import Gap, Lead
from dashboard.leads.log_leads import LogHarvest, log_leads
from dashboard.queries.audit import audit_files
from ingest.analysis.api import CITED_CHARACTERS, split_file_id
from ingest.models import Cluster, SourceFile
from ingest.store.api import open_texts
from patterns.signals import Citation
from patterns.wording import spoken_duration

# By kind, so that a storm of log lines cannot push the one change off the page.
MOST_SHOWN = {"log": 20, "change": 5, "client": 5}


@dataclass(frozen=True)
class Ranking:
    focus: Focus
    leads: list[Lead]
    # How many there were before the weakest were dropped.
    found: int
    gaps: list[Gap]
    logs: LogHarvest


def rank_leads(cluster: Cluster, filters: LeadFilters) -> Ranking:
    focus, sources, files = choose_focus(cluster, filters), spans(cluster), audit_files(cluster)
    logs = log_leads(cluster, focus, sources)
    harvests = [logs, change_leads(cluster, focus, files), client_leads(focus, sources, files)]
    gaps = [gap for harvest in harvests for gap in harvest.gaps]
    if focus.is_shortened:
        gaps.insert(0, Gap("long_range", f"Only the last {spoken_duration(LONGEST_WINDOW)} of the range were taken."))
    # Of equals, the earlier is the likelier cause.
    leads = sorted(
        (lead for harvest in harvests for lead in harvest.leads), key=lambda lead: (-lead.score, lead.first, lead.title)
    )
    seen: Counter[str] = Counter()
    shown = []
    for lead in leads:
        seen[lead.kind] += 1
        if seen[lead.kind] <= MOST_SHOWN[lead.kind]:
            shown.append(lead)
    return Ranking(focus, _quoted(shown), len(leads), gaps, logs)


def _quoted(leads: Sequence[Lead]) -> list[Lead]:
    files: dict[str, SourceFile] = {}
    with open_texts() as texts:

        def quote(citation: Citation) -> Citation:
            if citation.file_id not in files:
                upload_id, number = split_file_id(citation.file_id)
                files[citation.file_id] = SourceFile.objects.select_related("upload").get(
                    upload_id=upload_id, number=number
                )
            file = files[citation.file_id]
            text = citation.text[:CITED_CHARACTERS] or texts.of(file).quote(citation.line)
            return Citation(file.path, citation.line, text, citation.file_id)

        return [replace(lead, evidence=[*map(quote, lead.evidence)]) for lead in leads]
