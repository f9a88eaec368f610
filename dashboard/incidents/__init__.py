"""Incidents: how they form, what people do with them, and what they send out."""
