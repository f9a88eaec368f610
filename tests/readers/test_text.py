import codecs
import io

import pytest

from ingest.formats.compression import Stream
from ingest.formats.layouts import place
from ingest.formats.limits import Limits
from ingest.formats.text import read_blocks
from patterns.signals import Origin

TEXT = "first é\n\nthird\n"


def blocks_of(data, size, limits=None):
    complaints = []
    stream = Stream(io.BytesIO(data).read)
    return list(read_blocks(stream, limits or Limits(), lambda *said: complaints.append(said), size)), complaints


@pytest.mark.parametrize("size", [1, 3, 1000])
@pytest.mark.parametrize(
    "data",
    [
        TEXT.encode(),
        TEXT.rstrip().encode(),
        TEXT.replace("\n", "\r\n").encode(),
        TEXT.replace("\n", "\r").encode(),
        codecs.BOM_UTF8 + TEXT.encode(),
        TEXT.replace("\n", "\r\n").encode("utf-16"),
        codecs.BOM_UTF16_BE + TEXT.encode("utf-16-be"),
        b"\0" * 50 + TEXT.encode(),
    ],
)
def test_saved_forms_give_the_same_numbered_lines(data, size):
    blocks, _ = blocks_of(data, size)
    lines = [pair for block in blocks for pair in enumerate(block.data.decode().split("\n")[:-1], block.first_line)]
    assert lines == [(1, "first é"), (2, ""), (3, "third")]


def test_an_enormous_line_is_cut_and_reported_once():
    blocks, complaints = blocks_of(b"a\n" + b"x" * 100 + b"\nb\n", 8, Limits(max_line_bytes=20))
    assert b"".join(block.data for block in blocks) == b"a\n" + b"x" * 20 + b"\nb\n"
    [(line, message)] = complaints
    assert line == 2
    assert "PLANEWATCH_MAX_LINE_BYTES" in message


@pytest.mark.parametrize(
    ("path", "origin"),
    [
        (
            "a/b/namespaces/openshift-etcd/pods/installer-5-retry-1-m0.example.com/installer/installer/logs/previous.insecure.log",
            Origin("installer", "m0.example.com", "openshift-etcd", "installer-5-retry-1-m0.example.com"),
        ),
        ("namespaces/shop/pods/etcd-0/db/db/logs/rotated/0.log.20240101-000000.gz", Origin("db", "", "shop", "etcd-0")),
        ("x/static-pods/kube-apiserver/m-0-termination.log.gz", Origin("kube-apiserver", "m-0")),
        ("x/audit_logs/oauth-apiserver/m-1-audit-2025-03-04T06-00-00.000.log.gz", Origin("oauth-apiserver", "m-1")),
        ("master-2-audit.log", Origin(node="master-2")),
        ("kube-apiserver-ip-10-0-1-5.ec2.internal-previous.log", Origin("kube-apiserver", "ip-10-0-1-5.ec2.internal")),
        ("my-audit.log", Origin()),
        ("kube-apiserver-operator.log", Origin()),
        ("kube-apiserver-1.log", Origin("kube-apiserver")),
    ],
)
def test_a_path_names_its_writer(path, origin):
    assert place(path).origin == origin
