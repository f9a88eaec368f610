"""Pages, figures, the REST API and the live connection."""
