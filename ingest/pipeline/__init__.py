"""The steps of the jobs: read, evaluate, index."""
