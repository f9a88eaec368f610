"""The Django project, and the `planewatch` command."""
