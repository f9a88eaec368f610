"""kube-apiserver's starts, and its Node authorizer's denials as it and the kubelets log them."""

import re

from ingest.formats.logs.framing import LogLine
from ingest.formats.logs.lines.base import LineParser
from ingest.formats.output import Fields, Sighting

START = "apiserver.start"
DENIED = "node.denied"

# Every Kubernetes server logs this line. Those that share one process, as in k3s, differ only by port.
_SERVING = re.compile(r'"?Serving securely(?: on |" address=")\S*:(?P<port>\d+)')
_ALL_IN_ONE = re.compile(r"|k3s|rke2|hyperkube|.*kubelite")
_API_PORTS = ("6443", "6444", "16443")

_NODE = r"""\\?["']?(?P<kubelet>[\w.-]+)\\?["']?"""
_SERVER_DENIAL = re.compile(
    rf"NODE DENY.*?node {_NODE} cannot get (?:unknown )?(?P<type>\w+) (?P<namespace>[\w.-]*)/(?P<name>[\w.:-]+)"
)
_DUMPED_DENIAL = re.compile(
    rf'NODE DENY: {_NODE} &?authorizer\.Attributes.*? Namespace:"(?P<namespace>[^"]*)".*? Resource:"(?P<resource>\w+)"'
    r'.*? Name:"(?P<name>[^"]+)"'
)
_CLIENT_DENIAL = re.compile(
    r'(?<![\w.])(?P<resource>[a-z]++)[\w.]*+ \\*"(?P<name>[^"\\]+)\\*" is forbidden: '
    r'User \\*"system:node:(?P<kubelet>[^"\\]+)\\*"'
    r'(?:.*? in the namespace \\*"(?P<namespace>[^"\\]+))?'
)
_RESOURCE_OF_TYPE = {
    "secret": "secrets",
    "configmap": "configmaps",
    "pvc": "persistentvolumeclaims",
    "pv": "persistentvolumes",
    "volumeattachment": "volumeattachments",
    "serviceAccount": "serviceaccounts",
    "resourceclaim": "resourceclaims",
}
# Only these depend on the graph that is built at start. Later releases deny reads of pods and nodes in the same words.
GRAPH_RESOURCES = tuple(_RESOURCE_OF_TYPE.values())
REASONS = ("no relationship found between node", "no path found to object")


def _read_start(line: LogLine, component: str) -> Sighting | None:
    match = _SERVING.match(line.message.lstrip())
    if match and (component == "kube-apiserver" or (_ALL_IN_ONE.fullmatch(component) and match["port"] in _API_PORTS)):
        return Sighting(START, {})
    return None


def read_denial(message: str) -> Sighting | None:
    fields: Fields = {}
    if match := _SERVER_DENIAL.search(message):
        resource = _RESOURCE_OF_TYPE.get(match["type"], "")
    elif match := _DUMPED_DENIAL.search(message):
        resource = match["resource"]
    elif any(reason in message for reason in REASONS) and (match := _CLIENT_DENIAL.search(message)):
        # A kubelet does not know which server refused it, and its own node says nothing about that.
        resource, fields = match["resource"], {"node": ""}
    else:
        return None
    if resource not in GRAPH_RESOURCES:
        return None
    read = f"{match['kubelet']} {resource} {match['namespace'] or ''}/{match['name']}"
    return Sighting(DENIED, {**fields, "kubelet": match["kubelet"], "resource": resource, "read": read})


STARTS = LineParser(kinds=(START,), literals=("Serving securely",), read=_read_start)
DENIALS = LineParser(kinds=(DENIED,), literals=("NODE DENY", *REASONS), read=lambda line, _: read_denial(line.message))
