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


def require_migrated() -> None:
    from django.db import DatabaseError, connection
    from django.db.migrations.executor import MigrationExecutor

    try:
        executor = MigrationExecutor(connection)
        is_behind = bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))
    except DatabaseError as error:
        raise click.ClickException(f"The database cannot be used: {error}") from error
    connection.close()
    if is_behind:
        raise click.ClickException("The database is not up to date. Run `planewatch migrate` first.")


def run_jobs_here() -> None:
    """Do the queued jobs in this process, so that no worker need be running. A running one takes some of them."""
    from ingest.models import Job
    from ingest.tasks import run_job

    last = 0
    while job := Job.objects.filter(state="queued", pk__gt=last).order_by("id").first():
        run_job(last := job.pk)
