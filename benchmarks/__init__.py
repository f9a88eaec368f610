"""`make bench`. docs/performance.md explains the method and holds the figures."""
