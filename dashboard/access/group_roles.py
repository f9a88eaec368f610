"""The setting that turns an identity provider's groups into roles. Settings import it, so it uses no models."""

import re
from collections.abc import Iterable
from typing import NamedTuple

SITE_ADMIN = "site-admin"

_RULE = re.compile(rf"(?P<group>.+)=(?:(?P<role>viewer|responder|admin)(?:@(?P<cluster>.+))?|{SITE_ADMIN})")


class GroupRole(NamedTuple):
    group: str
    role: str
    cluster: str


def parse_group_roles(items: Iterable[str]) -> list[GroupRole]:
    rules = []
    for item in items:
        if not (match := _RULE.fullmatch(item)):
            raise ValueError(
                f"PLANEWATCH_OIDC_ROLES has {item!r}. Write GROUP=ROLE, GROUP=ROLE@CLUSTER or GROUP={SITE_ADMIN}, "
                "where ROLE is viewer, responder or admin."
            )
        rules.append(GroupRole(match["group"], match["role"] or SITE_ADMIN, match["cluster"] or ""))
    return rules
