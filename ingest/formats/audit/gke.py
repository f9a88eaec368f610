"""Turns an entry of Google's Cloud Audit Logs back into the audit event that it was made from."""

import re
from typing import Any

from ingest.formats.documents.view import View

# google.rpc.Code. An entry keeps no HTTP status, so 201 and 204 read as 200.
_HTTP_STATUS = {0: 200, 1: 499, 2: 500, 3: 400, 4: 504, 5: 404, 6: 409, 7: 403, 8: 429, 9: 400, 10: 409, 11: 400}
_HTTP_STATUS |= {12: 501, 13: 500, 14: 503, 15: 500, 16: 401}
_RESOURCE_NAME = re.compile(
    r"(?P<apiGroup>[^/]+)/v\d[^/]*/(?:namespaces/(?P<namespace>[^/]+)/(?!(?:status|finalize)$))?"
    r"(?P<resource>[^/]+)(?:/(?P<name>[^/]+)(?:/(?P<subresource>[^/]+).*)?)?"
)


def is_audit_entry(entry: dict[str, Any]) -> bool:
    payload = entry.get("protoPayload")
    return isinstance(payload, dict) and payload.get("serviceName") == "k8s.io"


def audit_event(entry: dict[str, Any]) -> dict[str, Any]:
    """Raises ValueError if a field has the wrong type."""
    view = View(entry)
    payload = view.at("protoPayload")
    path = payload.message("resourceName")
    target = match.groupdict() if (match := _RESOURCE_NAME.fullmatch(path)) else {}
    if target.get("apiGroup") == "core":
        del target["apiGroup"]
    address = payload.name("requestMetadata.callerIp")
    return {
        "auditID": view.name("operation.id", "insertId") or None,
        "stage": "ResponseComplete" if view.raw("operation.last") or not view.at("operation") else "ResponseStarted",
        "verb": payload.name("methodName").rpartition(".")[2] or None,
        "requestURI": path,
        "user": {"username": payload.name("authenticationInfo.principalEmail")},
        "userAgent": payload.message("requestMetadata.callerSuppliedUserAgent"),
        "sourceIPs": [address] if address else [],
        "objectRef": target,
        "responseStatus": {
            "code": _HTTP_STATUS.get(payload.number("status.code")),
            "message": payload.message("response.message", "status.message") if payload.number("status.code") else None,
        },
        "requestReceivedTimestamp": view.name("timestamp") or None,
        "annotations": view.mapping("labels"),
    }
