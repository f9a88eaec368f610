from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("ingest", "0002_shares_and_operations")]

    operations = [
        migrations.AddField(model_name="finding", name="past", field=models.BooleanField(db_default=False)),
        migrations.AddField(
            model_name="finding", name="caused_by", field=models.CharField(db_default="", max_length=32)
        ),
    ]
