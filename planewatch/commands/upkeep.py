"""Commands that look after the stored data."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from planewatch.commands.site import require_migrated, set_up


@click.command()
def migrate() -> None:
    """Bring the database up to date. `serve` does this itself."""
    set_up()


@click.command()
@click.option("--deploy", is_flag=True, help="Also check the settings that a public site needs.")
def check(deploy: bool) -> None:
    """Run Django's checks of the settings. Any warning fails."""
    set_up(migrate=False)
    from django.core.management import CommandError, call_command

    try:
        call_command("check", deploy=deploy, fail_level="WARNING")
    except CommandError as error:
        raise click.ClickException(str(error)) from error


@click.command()
@click.option(
    "--days", type=click.FloatRange(0, 36_500, min_open=True), envvar="PLANEWATCH_RETENTION_DAYS", required=True
)
@click.option("--dry-run", is_flag=True, help="Only count.")
def prune(days: float, dry_run: bool) -> None:
    """Delete old uploads, alerts and resolved incidents. What an open incident cites is spared."""
    set_up()
    from dashboard import retention

    counts = ", ".join(f"{name}: {count:,}" for name, count in vars(retention.prune(days, dry_run=dry_run)).items())
    click.echo(f"{'Would delete' if dry_run else 'Deleted'} {counts}.")


@click.command()
@click.argument("archive", type=click.Path(dir_okay=False, path_type=Path))
def backup(archive: Path) -> None:
    """Write the database and every stored file to one archive. The site can go on running."""
    set_up(migrate=False)
    require_migrated()
    from planewatch.backups import write_backup

    with _explained():
        rows, files = write_backup(archive)
    click.echo(f"{archive} holds {rows:,} rows and {files:,} files.")


@click.command()
@click.argument("archive", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def restore(archive: Path) -> None:
    """Load a backup into a new, empty installation, of either kind of database and storage."""
    set_up(migrate=False)
    from planewatch.backups import restore_backup

    with _explained():
        rows, files = restore_backup(archive)
    click.echo(f"Restored {rows:,} rows and {files:,} files.")


@contextmanager
def _explained() -> Iterator[None]:
    from django.db import DatabaseError

    from planewatch.backups import BackupError

    try:
        yield
    except (BackupError, DatabaseError, OSError) as error:
        raise click.ClickException(str(error)) from error
