from ingest.formats.documents.view import View
from ingest.formats.facts import Endpoint
from ingest.formats.identities import ALLOCATED, identity, label_set
from ingest.formats.objects.parsed import Parsed


def read_identity(view: View, parsed: Parsed) -> None:
    labels = label_set(f"{name}={value or ''}" for name, value in view.mapping("security-labels").items())
    if (number := view.number("metadata.name")) in ALLOCATED:
        parsed.facts.append(identity(number, labels, parsed.output, parsed.line))
        # The same as a kvstore dump or a listing gives it, so that an identity seen in both counts once.
        parsed.known_as = ("Identity", str(number))


def read_endpoint(view: View, parsed: Parsed) -> None:
    namespace, name = view.name("metadata.namespace"), view.name("metadata.name")
    parsed.facts.append(
        Endpoint(
            **parsed.place(namespace, name),
            namespace=namespace,
            name=name,
            identity=view.number("status.identity.id"),
            node_ip=view.name("status.networking.node"),
        )
    )
