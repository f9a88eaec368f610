"""Signals that no single line gives: those of audit requests, and of the present state of objects."""
