"""Settings come from environment variables, which docs/operating.md lists."""

import os
from importlib.resources import files
from typing import Any
from urllib.parse import urlsplit

import dj_database_url

from ingest.limits import MIB, Limits
from planewatch import folders


def _list(name: str) -> list[str]:
    return [item.strip() for item in os.environ.get(name, "").split(",") if item.strip()]


DATA_DIR = folders.private_folder(folders.data_folder())
WORK_DIR = folders.private_folder(DATA_DIR / "work")
PATTERNS_DIR = folders.patterns_folder()
LIMITS = Limits.from_environment()
REDIS_URL = os.environ.get("REDIS_URL", "")
JOB_LEASE_SECONDS = float(os.environ.get("PLANEWATCH_JOB_LEASE_SECONDS", "20"))
JOB_MAX_ATTEMPTS = 3
STREAM_SEGMENT_BYTES = int(os.environ.get("PLANEWATCH_STREAM_SEGMENT_BYTES", 16 * MIB))
MAX_DELIVERIES_AT_ONCE = int(os.environ.get("PLANEWATCH_MAX_DELIVERIES_AT_ONCE", "64"))
CLUSTER_LABEL = os.environ.get("PLANEWATCH_CLUSTER_LABEL", "cluster")
# Alertmanager repeats a firing alert every four hours unless told otherwise.
ALERT_STALE_HOURS = float(os.environ.get("PLANEWATCH_ALERT_STALE_HOURS", "5"))
SITE_URL = os.environ.get("PLANEWATCH_SITE_URL", "").rstrip("/")
NOTIFY_URL = os.environ.get("PLANEWATCH_NOTIFY_URL", "")
NOTIFY_FORMAT = os.environ.get("PLANEWATCH_NOTIFY_FORMAT", "slack")
if NOTIFY_FORMAT not in ("slack", "plain"):
    raise ValueError(f"PLANEWATCH_NOTIFY_FORMAT must be slack or plain, not {NOTIFY_FORMAT!r}.")

SECRET_KEY = os.environ.get("PLANEWATCH_SECRET_KEY") or folders.secret_key(DATA_DIR)
DEBUG = os.environ.get("PLANEWATCH_DEBUG") == "1"
ALLOWED_HOSTS = ["127.0.0.1", "localhost", "[::1]", *_list("PLANEWATCH_ALLOWED_HOSTS")]
if SITE_URL:
    ALLOWED_HOSTS.append(urlsplit(SITE_URL).hostname or "")
    CSRF_TRUSTED_ORIGINS = [SITE_URL]

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django_htmx",
    "ninja",
    "ingest",
    "dashboard",
    "planewatch",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "servestatic.middleware.ServeStaticMiddleware",
    "dashboard.middleware.content_security_policy",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "dashboard.middleware.SignInRequired",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]

ROOT_URLCONF = "planewatch.urls"
ASGI_APPLICATION = "planewatch.asgi.application"

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [folders.ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
            "builtins": ["django.contrib.humanize.templatetags.humanize", "dashboard.templatetags.planewatch"],
        },
    }
]

DATABASES: dict[str, Any] = {
    "default": {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": DATA_DIR / "planewatch.sqlite3",
        # Taking the write lock at BEGIN makes writers queue. A deferred one fails at once with "database is locked".
        "OPTIONS": {"transaction_mode": "IMMEDIATE", "timeout": 120, "init_command": "PRAGMA journal_mode=WAL"},
    }
}
if database_url := os.environ.get("DATABASE_URL"):
    DATABASES["default"] = dj_database_url.parse(database_url)
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

CHANNEL_LAYERS: dict[str, Any] = {"default": {"BACKEND": "channels.layers.InMemoryChannelLayer"}}
CELERY_BROKER_TRANSPORT_OPTIONS: dict[str, Any]
if REDIS_URL:
    # The core layer drops idle sockets under redis-py 8.
    CHANNEL_LAYERS["default"] = {
        "BACKEND": "channels_redis.pubsub.RedisPubSubChannelLayer",
        "CONFIG": {"hosts": [REDIS_URL]},
    }
    CELERY_BROKER_URL = REDIS_URL
    CELERY_BROKER_TRANSPORT_OPTIONS = {"socket_connect_timeout": 2, "max_retries": 0}
    CELERY_WORKER_PREFETCH_MULTIPLIER = 1
else:
    _queue = folders.private_folder(DATA_DIR / "queue")
    CELERY_BROKER_URL = "filesystem://localhost"
    CELERY_BROKER_TRANSPORT = "planewatch.broker:Transport"
    CELERY_BROKER_TRANSPORT_OPTIONS = {
        "data_folder_in": str(_queue),
        "data_folder_out": str(_queue),
        "control_folder": str(_queue / "control"),
        "polling_interval": 0.05,
    }
CELERY_TASK_IGNORE_RESULT = True
CELERY_TASK_PUBLISH_RETRY = False
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_WORKER_MAX_MEMORY_PER_CHILD = 600 * 1024

MEDIA_ROOT = DATA_DIR / "files"
FILE_UPLOAD_HANDLERS = ["django.core.files.uploadhandler.TemporaryFileUploadHandler"]
FILE_UPLOAD_TEMP_DIR = WORK_DIR
FILE_UPLOAD_PERMISSIONS = 0o600
DATA_UPLOAD_MAX_MEMORY_SIZE = 64 * MIB
DATA_UPLOAD_MAX_NUMBER_FILES = 500

STATIC_URL = "/static/"
STATICFILES_DIRS = [folders.ASSETS / "static", ("plotly", str(files("plotly") / "package_data"))]
SERVESTATIC_USE_FINDERS = True
SERVESTATIC_USE_MANIFEST = False

LOGIN_URL = "sign-in"
LOGIN_REDIRECT_URL = "fleet"
LOGOUT_REDIRECT_URL = "sign-in"
# Cookies ignore ports, so the default names would clash with any other Django site on this host.
SESSION_COOKIE_NAME = "planewatch_session"
CSRF_COOKIE_NAME = "planewatch_csrf"
MESSAGE_STORAGE = "django.contrib.messages.storage.session.SessionStorage"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator", "OPTIONS": {"min_length": 12}},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]

USE_I18N = False
TIME_ZONE = "UTC"

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["console"], "level": os.environ.get("PLANEWATCH_LOG_LEVEL", "WARNING")},
    # A refused request's path may hold a sign-in link, and the client has been told anyway.
    "loggers": {"django.request": {"level": "ERROR"}},
}
