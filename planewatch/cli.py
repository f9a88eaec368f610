"""The `planewatch` command."""

import click

from planewatch.commands.access import sign_in_link, token
from planewatch.commands.analyze import analyze
from planewatch.commands.serve import serve, worker


@click.group(commands=[analyze, serve, sign_in_link, token, worker])
@click.version_option(package_name="planewatch")
def main() -> None:
    """Control-plane health and incident triage for Kubernetes and OpenShift."""
