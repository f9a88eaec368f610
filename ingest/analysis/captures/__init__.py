"""Reads the files of one upload into a capture, with its text and its tables."""
