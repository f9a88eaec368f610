import os

from django.core.asgi import get_asgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "planewatch.settings")
django_application = get_asgi_application()

from dashboard.routing import route  # noqa: E402  Its models need Django to be set up.

application = route(django_application)
