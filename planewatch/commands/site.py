"""Brings Django up for the commands that need the database."""

import fcntl
import os

import click


def set_up(*, migrate: bool = True) -> None:
    import django
    from django.conf import settings
    from django.core.management import call_command
    from django.db import DatabaseError

    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "planewatch.settings")
    try:
        django.setup()
    except (OSError, ValueError) as error:
        raise click.ClickException(f"Planewatch cannot start: {error}") from error
    if not migrate:
        return
    # Two commands may be the first to run on one data folder.
    with (settings.DATA_DIR / "migrate.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        try:
            call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
        except DatabaseError as error:
            raise click.ClickException(f"The database cannot be used: {error}") from error


def run_jobs_here() -> None:
    """Do the queued jobs in this process, so that no worker need be running. One that is takes its share."""
    from ingest.models import Job
    from ingest.tasks import run_job

    for job_id in Job.objects.filter(state="queued").order_by("id").values_list("id", flat=True):
        run_job(job_id)
