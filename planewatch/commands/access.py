"""Commands that hand out credentials."""

import click

from planewatch.commands.site import set_up


@click.group()
def token() -> None:
    """Manage API tokens."""


@token.command("create")
@click.argument("name")
@click.option("--cluster", help="Tie it to this cluster.")
@click.option(
    "--scope", type=click.Choice(["ingest", "read", "both"]), help="The default is both, or with --cluster ingest."
)
@click.option("--days", type=click.IntRange(1, 36_500), help="Let it expire after this many days.")
def create_token(name: str, cluster: str | None, scope: str | None = None, days: int | None = None) -> None:
    """Print a new API token. It cannot be shown again."""
    if not 0 < len(name.strip()) <= 100:
        raise click.BadParameter("use 1 to 100 characters.", param_hint="NAME")
    set_up()
    from django.core.exceptions import ValidationError

    from dashboard.credentials import issue_token
    from ingest.intake.uploads import cluster_named

    try:
        click.echo(issue_token(name.strip(), cluster_named(cluster) if cluster else None, scope or "", days))
    except ValidationError as error:
        raise click.BadParameter(error.messages[0], param_hint="--cluster") from error


@token.command("revoke")
@click.argument("name")
def revoke_token(name: str) -> None:
    """Revoke every token of this name."""
    set_up()
    from dashboard.credentials import revoke_tokens

    if not revoke_tokens(name):
        raise click.ClickException(f"There is no active token named {name!r}.")


@click.command("sign-in-link")
@click.option("--port", type=int, help="Link to 127.0.0.1 on this port. The default is PLANEWATCH_SITE_URL, else 8000.")
def sign_in_link(port: int | None) -> None:
    """Print a link that signs the administrator in, once."""
    set_up()
    from django.conf import settings

    from dashboard.credentials import issue_sign_in_path

    site = f"http://127.0.0.1:{port or 8000}" if port or not settings.SITE_URL else settings.SITE_URL
    click.echo(site + issue_sign_in_path())
