"""The `planewatch` command."""

import click

from planewatch.commands.access import sign_in_link, token
from planewatch.commands.analyze import analyze
from planewatch.commands.demo import demo
from planewatch.commands.patterns import patterns
from planewatch.commands.serve import serve, worker
from planewatch.commands.upload import upload
from planewatch.commands.watch import watch


@click.group(commands=[analyze, demo, patterns, serve, sign_in_link, token, upload, watch, worker])
@click.version_option(package_name="planewatch")
def main() -> None:
    """Control-plane health and incident triage for Kubernetes and OpenShift."""
