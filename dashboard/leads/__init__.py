"""Ranks what is different around a failure that no pattern explains."""
