"""Before roles, every user could work on every cluster, and a token for one cluster could only send."""

from typing import Any

from django.db import migrations


def keep_access(apps: Any, schema_editor: Any) -> None:
    grant = apps.get_model("dashboard", "Grant")
    for user in apps.get_model("auth", "User").objects.filter(is_superuser=False):
        grant.objects.create(user=user, role="responder")
    apps.get_model("dashboard", "ApiToken").objects.exclude(cluster=None).update(scope="ingest")


class Migration(migrations.Migration):
    dependencies = [("dashboard", "0002_roles_and_scopes")]

    operations = [migrations.RunPython(keep_access, migrations.RunPython.noop)]
