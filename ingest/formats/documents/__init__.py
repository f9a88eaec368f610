"""YAML, JSON and CSV documents, split into the objects that `ingest.formats.objects` reads."""
