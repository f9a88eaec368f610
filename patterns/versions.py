"""Release numbers as Kubernetes, OpenShift, Cilium and their vendors write them."""

import re
from typing import NamedTuple

_VERSION = re.compile(r"v?(\d{1,6})\.(\d{1,6})(?:\.(\d{1,6}))?([-+].+)?")
# Anything else after the number (-eks-2d98532, +k3s1, -gke.100) marks a vendor's build of that release.
_PRE_RELEASE = re.compile(r"-(?:(?:alpha|beta|rc|fc|ec|pre|dev|snapshot)(?![a-z])|0\.(?:nightly|ci|okd))")


class Version(NamedTuple):
    number: tuple[int, int, int]
    suffix: str

    @classmethod
    def parse(cls, text: str) -> "Version":
        if not (match := _VERSION.fullmatch(text.strip())):
            raise ValueError(f"`{text}` is not a release number such as 1.34.0")
        return cls((int(match[1]), int(match[2]), int(match[3] or 0)), match[4] or "")

    @property
    def branch(self) -> tuple[int, int]:
        return self.number[:2]

    @property
    def is_pre_release(self) -> bool:
        return bool(_PRE_RELEASE.match(self.suffix))

    @property
    def is_vendor_build(self) -> bool:
        return bool(self.suffix) and not self.is_pre_release
