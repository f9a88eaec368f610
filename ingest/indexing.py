"""The job that makes an upload's logs searchable. It follows the verdict, which should not wait for it."""

from collections.abc import Iterator

from django.core.files.storage import default_storage

from ingest.analysis.capture import file_id
from ingest.analysis.log_table import LogFile, write_log_table
from ingest.changes import announce
from ingest.jobs import Lease
from ingest.models import Upload
from ingest.storage import Texts, open_texts, publish
from patterns.signals import Origin


def index_logs(lease: Lease) -> None:
    upload = lease.job.upload
    assert upload is not None
    path = lease.folder / "logs.parquet"
    with open_texts() as texts:
        write_log_table(_log_files(upload, texts, lease), path)
    obsolete = name = publish(f"{upload.folder}/logs.parquet", path)
    try:
        with lease.fence():
            # If the upload was read again meanwhile, a later job indexes that reading.
            if Upload.objects.filter(pk=upload.pk, pack=upload.pack, log_index="").update(log_index=name):
                announce(upload.cluster_id, "evidence")
                obsolete = ""
    finally:
        if obsolete:
            default_storage.delete(obsolete)


def _log_files(upload: Upload, texts: Texts, lease: Lease) -> Iterator[LogFile]:
    for file in upload.files.filter(number__in=upload.coverage.filter(source__startswith="log:").values("file")):
        lease.report(0, "Indexing")
        origin = Origin(file.component, file.node, file.namespace, file.pod)
        yield LogFile(file_id(str(upload.pk), file.number), origin, file.start, texts.of(file).blocks())
