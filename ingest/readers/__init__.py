"""Folders, archives and bundle layouts, turned into files of text. No Django."""
