"""The steps that `planewatch analyze` and the workers share: read, merge, match, report. No Django."""
