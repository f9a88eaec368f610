import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("dashboard", "0003_keep_existing_access"),
        ("ingest", "0008_diagnosis"),
    ]

    operations = [
        migrations.AddField(
            model_name="member",
            name="cause",
            field=models.OneToOneField(
                null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="member", to="ingest.cause"
            ),
        ),
    ]
