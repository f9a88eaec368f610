"""Known faults of the release that a cluster runs. They rest on its number alone, so they are never findings."""

from collections.abc import Iterable, Mapping

from msgspec import Struct

from patterns.releases import PRODUCT_NAMES, fix_for, status_of
from patterns.schema import Action, Pattern, Source
from patterns.versions import Version


class Advisory(Struct, frozen=True, kw_only=True):
    pattern: str
    title: str
    product: str
    version: str
    fixed_in: str
    text: str
    mechanism: str
    actions: list[Action]
    sources: list[Source]


def advisories(patterns: Iterable[Pattern], versions: Mapping[str, str]) -> list[Advisory]:
    """`versions` holds the release of each product that was seen last."""
    return [
        advisory
        for pattern in patterns
        if pattern.advisory
        for product in pattern.releases
        if product in versions and (advisory := _advisory(pattern, product, versions[product]))
    ]


def _advisory(pattern: Pattern, product: str, number: str) -> Advisory | None:
    version, releases = Version.parse(number), pattern.releases[product]
    if status_of(version, releases) != "affected":
        return None
    fix = fix_for(version, releases)
    sentences = [
        f"{PRODUCT_NAMES.get(product, product)} {number} is affected.",
        f"{fix} has the fix, and a vendor's build may carry a backport." if fix else "",
        releases.note,
    ]
    return Advisory(
        pattern=pattern.id,
        title=pattern.title,
        product=product,
        version=number,
        fixed_in=fix,
        text=" ".join(filter(None, sentences)),
        mechanism=pattern.mechanism.strip(),
        actions=pattern.actions,
        sources=pattern.sources,
    )
