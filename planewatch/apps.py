from importlib import import_module

from django.apps import AppConfig


class ProjectConfig(AppConfig):
    name = "planewatch"

    def ready(self) -> None:
        # Not in __init__.py as usual, since `planewatch analyze` should not pay for importing Celery.
        import_module("planewatch.celery")
