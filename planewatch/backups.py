"""Backups that any later release can restore, on either kind of database and storage.

One is a zip. `manifest.json` names the migrations that its rows fit, `rows/` holds each table as MessagePack,
and `files/` the stored files. Django's `dumpdata` would not do: it rounds times, and fits only the present models.
"""

import json
import os
import tempfile
import threading
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from itertools import islice
from pathlib import Path
from typing import Any

import msgspec
from django.apps import apps
from django.apps.registry import Apps
from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import connection, models, transaction
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone

from ingest.models import Hold, Original
from ingest.storage import chunks, local_path, save_durably
from patterns.loading import pattern_files

FORMAT = 1

_APPS = ("ingest", "dashboard")
# These describe running processes and unfinished sending, which a restored site does not have.
_PASSING = {"ingest.change", "ingest.discard", "ingest.hold", "ingest.transfer", "ingest.workerslot"}
_BATCH_ROWS = 2000
_HOLD = timedelta(minutes=10)


class BackupError(Exception):
    pass


def write_backup(path: Path) -> tuple[int, int]:
    """Return how many rows and files it holds. The archive appears only once it is whole."""
    with tempfile.NamedTemporaryFile(dir=path.parent, prefix=f".{path.name}.") as draft, _files_held():
        with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            with _snapshot():
                migrations = MigrationExecutor(connection).loader.graph.leaf_nodes()
                rows = sum(_write_rows(archive, model) for model in _tables(apps))
                names, originals = _stored_names(), list(Original.objects.values_list("file", flat=True))
            with tempfile.TemporaryDirectory(dir=settings.WORK_DIR) as folder:
                for name in originals:
                    chunks.join(name, Path(folder))
            for name in names:
                archive.write(local_path(name), f"files/{name}", zipfile.ZIP_STORED)
            for pattern in pattern_files(settings.PATTERNS_DIR):
                archive.write(pattern, f"patterns/{pattern.name}")
            ours = [node for node in migrations if node[0] in (*_APPS, "auth")]
            archive.writestr("manifest.json", json.dumps({"format": FORMAT, "migrations": ours}))
        draft.flush()
        os.fsync(draft.fileno())
        try:
            os.link(draft.name, path)
        except FileExistsError as error:
            raise BackupError(f"{path} exists already, and was left as it is.") from error
    return rows, len(names)


def restore_backup(path: Path) -> tuple[int, int]:
    try:
        with zipfile.ZipFile(path) as archive:
            if damaged := archive.testzip():
                raise BackupError(f"{path} is damaged at {damaged}. Nothing was restored.")
            registry = _migrate_to(json.loads(archive.read("manifest.json")))
            files = _restore_files(archive)
            rows = _restore_rows(archive, registry)
    except (zipfile.BadZipFile, zlib.error, KeyError) as error:
        raise BackupError(f"{path} is not a whole Planewatch backup: {error}") from error
    call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
    return rows, files


def _tables(registry: Apps) -> list[type[models.Model]]:
    ours = [model for name in _APPS for model in registry.get_app_config(name).get_models(include_auto_created=True)]
    return [registry.get_model("auth", "User"), *(model for model in ours if model._meta.label_lower not in _PASSING)]


def _columns(model: type[models.Model]) -> dict[str, Any]:
    return {field.attname: field for field in model._meta.concrete_fields}


@contextmanager
def _snapshot() -> Iterator[None]:
    """A transaction that sees one moment, and holds up no writer."""
    connection.ensure_connection()
    mode = vars(connection).get("transaction_mode")
    vars(connection)["transaction_mode"] = None
    try:
        with transaction.atomic():
            if connection.vendor == "postgresql":
                connection.cursor().execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            yield
    finally:
        vars(connection)["transaction_mode"] = mode


@contextmanager
def _files_held() -> Iterator[None]:
    hold, finished = Hold.objects.create(until=timezone.now() + _HOLD), threading.Event()

    def renew() -> None:
        while not finished.wait(_HOLD.total_seconds() / 4):
            Hold.objects.filter(pk=hold.pk).update(until=timezone.now() + _HOLD)

    threading.Thread(target=renew, daemon=True).start()
    try:
        yield
    finally:
        finished.set()
        hold.delete()


def _write_rows(archive: zipfile.ZipFile, model: type[models.Model]) -> int:
    columns = list(_columns(model))
    rows, total = model._default_manager.order_by("pk").values_list(*columns).iterator(_BATCH_ROWS), 0
    while batch := list(islice(rows, _BATCH_ROWS)):
        archive.writestr(f"rows/{model._meta.label_lower}/{total}", msgspec.msgpack.encode([columns, batch]))
        total += len(batch)
    return total


def _stored_names() -> list[str]:
    return [
        name
        for model in _tables(apps)
        for column, field in _columns(model).items()
        if isinstance(field, models.FileField)
        for name in model._default_manager.exclude(**{column: ""}).values_list(column, flat=True)
    ]


def _migrate_to(manifest: dict[str, Any]) -> Apps:
    """Give the database the shape that it had at the backup, and return the models of that time."""
    executor = MigrationExecutor(connection)
    targets = [(app, name) for app, name in manifest["migrations"]]
    if manifest["format"] > FORMAT or not set(targets) <= executor.loader.graph.nodes.keys():
        raise BackupError("This backup was made by a later release. Upgrade Planewatch, then restore it.")
    tables = connection.introspection.table_names()
    for model in map(apps.get_model, ("auth.User", "ingest.Cluster", "dashboard.ApiToken")):
        if model._meta.db_table in tables and model._default_manager.exists():
            raise BackupError("This installation holds data already. Restore into a new data folder or database.")
    # It may be ahead in one app and behind in another, and Django plans only one direction at a time.
    for target in targets:
        MigrationExecutor(connection).migrate([target])
    return executor.loader.project_state(targets).apps


def _restore_files(archive: zipfile.ZipFile) -> int:
    names = [name.removeprefix("files/") for name in archive.namelist() if name.startswith("files/")]
    for name in names:
        # An earlier attempt may have left part of it, and the storage would then choose another name.
        default_storage.delete(name)
        with archive.open(f"files/{name}") as file:
            save_durably(name, File(file))
    for member in (name for name in archive.namelist() if name.startswith("patterns/")):
        settings.PATTERNS_DIR.mkdir(parents=True, exist_ok=True)
        (settings.PATTERNS_DIR / Path(member).name).write_bytes(archive.read(member))
    return len(names)


@transaction.atomic
def _restore_rows(archive: zipfile.ZipFile, registry: Apps) -> int:
    total = 0
    for member in (name for name in archive.namelist() if name.startswith("rows/")):
        model = registry.get_model(member.split("/")[1])
        columns, rows = msgspec.msgpack.decode(archive.read(member))
        total += len(model._default_manager.bulk_create(model(**dict(zip(columns, row, strict=True))) for row in rows))
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), _tables(registry)):
            cursor.execute(statement)
    return total
