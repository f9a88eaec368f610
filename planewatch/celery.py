import os

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "planewatch.settings")

app = Celery("planewatch", include=["ingest.tasks"])
app.config_from_object("django.conf:settings", namespace="CELERY")
# Views run in many threads, and only the default app is seen from all of them.
app.set_default()
