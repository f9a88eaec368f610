from celery import shared_task

from ingest import jobs
from ingest.indexing import index_logs, index_piece, join_pieces
from ingest.ingesting import assemble_shares, ingest_upload, read_share
from ingest.models import Job
from ingest.rematching import rematch
from ingest.streaming.segments import ingest_batches

_WORK = {
    Job.Kind.INGEST: ingest_upload,
    Job.Kind.READ: read_share,
    Job.Kind.ASSEMBLE: assemble_shares,
    Job.Kind.MATCH: rematch,
    Job.Kind.INDEX: index_logs,
    Job.Kind.PIECE: index_piece,
    Job.Kind.JOIN: join_pieces,
    Job.Kind.STREAM: ingest_batches,
}


@shared_task(name=jobs.RUN_JOB)
def run_job(job_id: int) -> None:
    jobs.run(job_id, lambda lease: _WORK[Job.Kind(lease.job.kind)](lease))
