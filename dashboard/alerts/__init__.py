"""Alerts that are delivered live."""
