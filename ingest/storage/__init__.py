"""Stored files, in a folder or in S3."""

from ingest.storage.files import (
    adopt,
    delete_discarded,
    delete_folder,
    deleted_on_error,
    discard,
    discard_unless_adopted,
    has_room_for,
    local_path,
    object_store,
    publish,
    save_durably,
    sync,
)
from ingest.storage.texts import Texts, open_texts

__all__ = [
    "Texts",
    "adopt",
    "delete_discarded",
    "delete_folder",
    "deleted_on_error",
    "discard",
    "discard_unless_adopted",
    "has_room_for",
    "local_path",
    "object_store",
    "open_texts",
    "publish",
    "save_durably",
    "sync",
]
