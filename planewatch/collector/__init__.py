"""`planewatch watch`: follows a cluster, read-only, and pushes what changes to a Planewatch server."""
