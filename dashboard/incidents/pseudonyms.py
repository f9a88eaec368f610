"""Replaces a cluster's host names, addresses and users, each always by the same stand-in."""

import ipaddress
import re
from collections.abc import Iterable

from django.contrib.auth.models import User

from dashboard.filters import AuditFilters
from dashboard.models import Alert, Incident
from dashboard.queries.audit import audit_files, select_requests
from ingest.models import Coverage, Event, Node, ObjectStatus, Pod

_EMAIL = r"(?<![\w.+-])[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+"
_IPV4 = r"(?<![\w.])(?:\d{1,3}\.){3}\d{1,3}(?!\w|\.\d)"
_IPV6 = r"(?<![\w:.])(?:[0-9a-fA-F]{0,4}:){2,7}[0-9a-fA-F]{1,4}(?![\w:])"
_TOP_LEVEL = r"com|net|org|io|dev|cloud|edu|gov|internal|local|lan|corp|svc|example|[a-z]{2}(?=[:/]\D|:\d+/)"
_DOMAIN = rf"(?<![\w.-])(?:[a-zA-Z0-9-]{{1,63}}\.)+(?:{_TOP_LEVEL})(?![\w-]|\.[a-z]{{2,}})"
_AFTER_A_MARKER = r"(?:(?<=://)|(?<=system:node:))[a-zA-Z][\w.-]*\w"
_NAMED_USER = r'(?:(?<="username":")|(?<=User "))(?!system:)[^"\\]+'
# Names of software, not of anyone's machines.
_PUBLIC = re.compile(
    r"(?:.*\.)?(?:k8s\.io|kubernetes\.io|openshift\.io|cilium\.io|github\.com|golang\.org|redhat\.com|\w+\.go)|localhost"
)


class Pseudonyms:
    def __init__(self, hosts: Iterable[str], users: Iterable[str], cluster: str) -> None:
        self._given: dict[tuple[str, str], str] = {}
        # A journal's short name and the node's full name are one host.
        self._known = {
            name: ("host", host.partition(".")[0]) for host in hosts for name in (host, host.partition(".")[0])
        }
        self._known |= {user: ("user", user) for user in users} | {cluster: ("cluster", cluster)}
        names = sorted(
            (name for name in self._known if name and not _is_address(name) and not name.isdecimal()),
            key=len,
            reverse=True,
        )
        known = "|".join(map(re.escape, names))
        self._static_pod = re.compile(rf"([a-z0-9-]+-)({known})")
        self._anything = re.compile(
            rf"(?P<user>{_EMAIL}|{_NAMED_USER})|(?P<address>{_IPV4}|{_IPV6})"
            rf"|(?<![a-zA-Z0-9])(?P<known>{known})(?![a-zA-Z0-9])|(?P<host>{_AFTER_A_MARKER}|{_DOMAIN})"
        )

    def __call__(self, text: str) -> str:
        return self._anything.sub(self._replace, text)

    def _replace(self, match: re.Match[str]) -> str:
        kind, name = match.lastgroup or "", match[0]
        # A static pod is named after its node, and should go on saying which one.
        if kind == "host" and (pod := self._static_pod.fullmatch(name)):
            return pod[1] + self(pod[2])
        if kind == "known":
            kind, name = self._known[name]
        elif (kind == "address" and not _is_address(name)) or (kind == "host" and _PUBLIC.fullmatch(name)):
            return name
        count = sum(given == kind for given, _ in self._given)
        return self._given.setdefault((kind, name), f"{kind}-{count + 1}")


def pseudonyms_for(incident: Incident) -> Pseudonyms:
    cluster = incident.cluster
    hosts = {
        *Coverage.objects.filter(upload__cluster=cluster).values_list("node", flat=True).distinct(),
        *Node.of(cluster).values_list("name", flat=True),
        *Pod.of(cluster).values_list("node", flat=True).distinct(),
        *ObjectStatus.of(cluster).values_list("node", flat=True).distinct(),
        *(
            name.removeprefix("node ")
            for cause in cluster.causes.all()
            for name in cause.detail.members
            if name.startswith("node ")
        ),
        *Event.of(cluster).values_list("node", flat=True).distinct(),
    }
    for labels in Alert.episodes(cluster).values_list("labels", flat=True).iterator():
        hosts.update(labels.get(name, "").partition(":")[0] for name in ("node", "instance", "host", "hostname"))
    users = {incident.owner, *User.objects.values_list("username", flat=True)}
    if files := audit_files(cluster):
        with select_requests(files, AuditFilters()) as selection:
            for (name,) in selection.rows('SELECT DISTINCT "user" FROM selected WHERE "user" IS NOT NULL'):
                if name.startswith("system:node:"):
                    hosts.add(name.removeprefix("system:node:"))
                elif name.startswith("system:serviceaccount:") or not name.startswith("system:"):
                    users.add(name)
    return Pseudonyms(hosts, users, cluster.name)


def _is_address(text: str) -> bool:
    try:
        ipaddress.ip_address(text)
    except ValueError:
        return False
    return True
