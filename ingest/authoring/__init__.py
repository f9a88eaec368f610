"""Drafts, checks, previews and saves the team's patterns."""
