"""One file, turned into typed facts and signals. No Django."""
