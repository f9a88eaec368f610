import click

from planewatch.commands.site import run_jobs_here, set_up


@click.command()
def demo() -> None:
    """Load five example clusters, one for each founding incident."""
    set_up()
    from ingest.intake.demo import EXAMPLES, load_examples
    from ingest.models import Cluster

    load_examples()
    run_jobs_here()
    for cluster in Cluster.objects.filter(name__in=EXAMPLES).exclude(example=""):
        finding = cluster.findings.filter(withdrawn=False).first()
        click.echo(
            f"{cluster.name} ({cluster.example}): {finding.detail.headline if finding else 'a worker is reading it'}"
        )
    click.echo("`planewatch serve` shows them.")
