"""S3 through django-storages. Its faults are raised as OSError, like those of a disk."""

import errno
import io
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

from boto3.exceptions import Boto3Error
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError
from storages.backends.s3 import S3Storage

from ingest.storage.outages import StorageUnavailableError


@contextmanager
def _as_os_errors() -> Iterator[None]:
    try:
        yield
    except ClientError as error:
        if (code := error.response.get("Error", {}).get("Code")) in ("404", "NoSuchKey"):
            raise FileNotFoundError(errno.ENOENT, "The object store has no such file") from error
        raise StorageUnavailableError(errno.EIO, f"S3 answered {code}") from error
    except (BotoCoreError, Boto3Error) as error:
        raise StorageUnavailableError(errno.EIO, f"S3 gave {type(error).__name__}") from error


class ObjectStore(S3Storage):  # type: ignore[misc]
    # Checksums only where S3 demands them, since many compatible stores know no others.
    client_config = Config(
        connect_timeout=5,
        retries={"mode": "standard", "total_max_attempts": 2},
        request_checksum_calculation="when_required",
        response_checksum_validation="when_required",
    )

    _save = _as_os_errors()(S3Storage._save)
    _open = _as_os_errors()(S3Storage._open)
    delete = _as_os_errors()(S3Storage.delete)
    exists = _as_os_errors()(S3Storage.exists)
    listdir = _as_os_errors()(S3Storage.listdir)
    size = _as_os_errors()(S3Storage.size)

    @cached_property
    def _client(self) -> Any:
        """Shared, since django-storages makes a connection per thread, and ASGI gives each request a new thread."""
        return self.connection.meta.client

    @_as_os_errors()
    def download(self, name: str, path: Path) -> None:
        self._client.download_file(self.bucket_name, self._normalize_name(name), str(path))

    def open_ranges(self, name: str) -> "_RangeReader":
        return _RangeReader(self, name)

    @_as_os_errors()
    def read_range(self, name: str, start: int, length: int) -> bytes:
        wanted = f"bytes={start}-{start + length - 1}"
        answer = self._client.get_object(Bucket=self.bucket_name, Key=self._normalize_name(name), Range=wanted)
        return bytes(answer["Body"].read())


class _RangeReader(io.RawIOBase):
    """Reads just the bytes that are asked for, so that showing one line does not fetch a whole upload."""

    def __init__(self, store: ObjectStore, name: str) -> None:
        self._store, self._name, self._position = store, name, 0

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._position = offset
        return offset

    def read(self, size: int = -1) -> bytes:
        data = self._store.read_range(self._name, self._position, size)
        self._position += len(data)
        return data
