"""Drafts, checks, previews and saves a team's own patterns. `dashboard` uses the names below."""

from ingest.authoring.checking import check_draft
from ingest.authoring.drafting import MOST_LINES, DraftError, draft_from_crash, draft_from_lines
from ingest.authoring.previewing import preview
from ingest.authoring.saving import ConflictError, apply_to_stored, delete_pattern, save_pattern, version_of

__all__ = [
    "MOST_LINES",
    "ConflictError",
    "DraftError",
    "apply_to_stored",
    "check_draft",
    "delete_pattern",
    "draft_from_crash",
    "draft_from_lines",
    "preview",
    "save_pattern",
    "version_of",
]
