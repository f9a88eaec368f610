"""Signals, the pattern language and the engine that matches one against the other. No Django."""
