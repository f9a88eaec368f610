from celery import shared_task

from ingest import jobs
from ingest.indexing import index_logs, index_piece, join_pieces
from ingest.ingesting import assemble_shares, ingest_upload, read_share
from ingest.models import Job
from ingest.rematching import evaluate_cluster
from ingest.streaming.segments import ingest_batches

_WORK = {
    Job.Kind.INGEST: ingest_upload,
    Job.Kind.READ: read_share,
    Job.Kind.ASSEMBLE: assemble_shares,
    Job.Kind.STREAM: ingest_batches,
    Job.Kind.MATCH: evaluate_cluster,
    Job.Kind.INDEX: index_logs,
    Job.Kind.PIECE: index_piece,
    Job.Kind.JOIN: join_pieces,
}


@shared_task(name=jobs.RUN_JOB)
def run_job(job_id: int) -> None:
    jobs.run(job_id, _work)
    # A worker evaluates what it has just read, or the verdict would wait behind every upload in the queue.
    read = Job.objects.filter(pk=job_id, kind__in=(*jobs.READING, Job.Kind.STREAM)).first()
    if read and (evaluation := jobs.waiting_evaluation(read.cluster_id)):
        jobs.run(evaluation.pk, _work)


def _work(lease: jobs.Lease) -> None:
    _WORK[Job.Kind(lease.job.kind)](lease)
