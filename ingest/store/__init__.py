"""Rows in and out of the models."""
