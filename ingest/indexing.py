"""The job that makes an upload's logs searchable. It follows the verdict, which should not wait for it."""

from collections.abc import Iterator

from ingest.analysis.capture import file_id
from ingest.analysis.log_table import LogFile, write_log_table
from ingest.changes import announce
from ingest.jobs import Lease
from ingest.models import Upload
from ingest.storage import Texts, discard, local_path, open_texts, publish
from patterns.signals import Origin


def index_logs(lease: Lease) -> None:
    upload = lease.job.upload
    assert upload is not None
    path = lease.folder / "logs.parquet"
    # Fetched whole, since all of it is about to be read.
    local_path(str(upload.pack))
    with open_texts() as texts:
        write_log_table(_log_files(upload, texts, lease), path)
    name = publish(f"{upload.folder}/logs.parquet", path)
    with lease.fence(name):
        row = Upload.objects.select_for_update().get(pk=upload.pk)
        # If the upload was read again meanwhile, a later job indexes that reading.
        if row.pack != upload.pack and row.log_index:
            discard(name)
            return
        discard(str(row.log_index))
        Upload.objects.filter(pk=upload.pk).update(log_index=name)
        announce(upload.cluster_id, "evidence")


def _log_files(upload: Upload, texts: Texts, lease: Lease) -> Iterator[LogFile]:
    for file in upload.files.filter(number__in=upload.coverage.filter(source__startswith="log:").values("file")):
        lease.report(0, "Indexing")
        origin = Origin(file.component, file.node, file.namespace, file.pod)
        yield LogFile(file_id(str(upload.pk), file.number), origin, file.start, texts.of(file).blocks(), file.withheld)
