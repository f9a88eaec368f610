"""One archive or file, turned into typed facts and signals. No Django."""
