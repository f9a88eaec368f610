"""Five example clusters, one for each founding pattern, sent through the ordinary pipeline."""

from pathlib import Path

from django.core.files.base import ContentFile

from ingest.intake.uploads import receive
from ingest.models import Cluster, Upload

SAMPLES = Path(__file__).parents[1] / "samples"

# "recorded" evidence was written by a real kube-apiserver in a lab. "staged" evidence is invented, in the real formats.
EXAMPLES = {
    "example-audit-crash": ("audit-crash.tar.xz", "recorded"),
    "example-cold-restart": ("cold-restart.tar.xz", "recorded"),
    "example-cert-race": ("cert-race.tar.gz", "staged"),
    "example-identity-leak": ("identity-leak.zip", "staged"),
    "example-statefulset-crash": ("statefulset-journal.log", "staged"),
}


def load_examples() -> list[Upload]:
    """Queue each example that is not there yet. A user's own cluster of the same name is left alone."""
    uploads = []
    for name, (file, origin) in EXAMPLES.items():
        cluster, _ = Cluster.objects.get_or_create(name=name, defaults={"example": origin})
        if cluster.example and not cluster.uploads.exists():
            uploads.append(receive(name, [ContentFile((SAMPLES / file).read_bytes(), file)], "the examples"))
    return uploads
