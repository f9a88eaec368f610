"""Commands that hand out credentials."""

import click

from planewatch.commands.site import set_up


@click.group()
def token() -> None:
    """Manage API tokens."""


@token.command("create")
@click.argument("name")
@click.option("--cluster", help="Tie it to this cluster. It can then only send alerts and streamed evidence.")
def create_token(name: str, cluster: str | None) -> None:
    """Print a new API token. It cannot be shown again."""
    if not 0 < len(name.strip()) <= 100:
        raise click.BadParameter("use 1 to 100 characters.", param_hint="NAME")
    set_up()
    from django.core.exceptions import ValidationError

    from dashboard.credentials import issue_token
    from ingest.uploading import cluster_named

    try:
        click.echo(issue_token(name.strip(), cluster_named(cluster) if cluster else None))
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
@click.option("--port", default=8000, show_default=True, help="The port that the site listens on.")
def sign_in_link(port: int) -> None:
    """Print a link that signs the administrator in, once."""
    set_up()
    from dashboard.credentials import issue_sign_in_path

    click.echo(f"http://127.0.0.1:{port}{issue_sign_in_path()}")
