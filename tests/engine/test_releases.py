import pytest

from patterns.releases import status_of
from patterns.schema import Releases, Span
from patterns.versions import Version

BACKPORTED = Releases(affected=[Span(since="1.20.0", before="1.24.0")], fixed_in=["1.21.9", "1.23.2", "1.24.0"])


@pytest.mark.parametrize(
    ("version", "status"),
    [
        ("1.19.16", "unknown"),
        ("1.20.15", "affected"),
        ("v1.21.8-eks-2d98532", "affected"),
        ("v1.21.9-eks-2d98532", "fixed"),
        ("v1.21.10+k3s1", "fixed"),
        ("1.22.17", "affected"),
        ("1.23.0-fc.3", "affected"),
        ("1.23.2-gke.100", "fixed"),
        ("1.24.0-rc.1", "unknown"),
        ("1.24.0-0.nightly-2021-07-31-065602", "unknown"),
        ("1.25.0-alpha.1", "fixed"),
        ("1.100.0", "fixed"),
    ],
)
def test_a_release_is_judged_by_its_own_branch(version, status):
    assert status_of(Version.parse(version), BACKPORTED) == status
