import bz2
import gzip
import io
import lzma
import random
import tarfile

import pytest

from ingest.analysis.offline import analyze
from ingest.formats.compression import zstd
from ingest.formats.limits import LimitExceededError, Limits
from tests.builders import AUDIT_STACK, klog, tar_of, webhook_warning, zip_of

LOG = webhook_warning("09:14:02.100000") + AUDIT_STACK
FILES = {"outer/deeper/kube-apiserver.log": LOG}


def noisy_log(lines):
    noise = random.Random(1)
    return "".join(webhook_warning(f"09:14:02.{n:06}", cause=f"{noise.random()} timed out") for n in range(lines))


def statuses(analysis):
    return {file.path: file.status for file in analysis.capture.files}


@pytest.mark.parametrize(
    "packed",
    [
        tar_of(FILES),
        tar_of(FILES, "gz"),
        tar_of(FILES, "xz"),
        tar_of(FILES, "bz2"),
        zstd.compress(tar_of(FILES)),
        zip_of(FILES),
    ],
    ids=["tar", "gz", "xz", "bz2", "zst", "zip"],
)
def test_an_archive_is_recognised_by_content_and_cited_by_inner_path(read_one, packed):
    [finding] = read_one("no-extension", packed).report["findings"]
    assert finding["evidence"][0] == {
        "file": "outer/deeper/kube-apiserver.log",
        "line": 2,
        "text": AUDIT_STACK.split("\n")[0],
    }


@pytest.mark.parametrize("compress", [gzip.compress, lzma.compress, bz2.compress, zstd.compress])
def test_every_member_of_a_concatenated_stream_is_read(read_one, compress):
    packed = compress(webhook_warning("09:00:00.000001").encode()) + compress(
        webhook_warning("09:00:00.000002").encode()
    )
    assert read_one("api.log.z", packed).report["counts"]["webhook_timeouts"] == 2


def test_archives_nest(read_one):
    analysis = read_one(
        "a.tgz", tar_of({"b.zip": zip_of({"c.tar": tar_of({"api.log.gz": gzip.compress(LOG.encode())})})}, "gz")
    )
    assert statuses(analysis) == {"b.zip/c.tar/api.log.gz": "read"}
    assert analysis.report["counts"]["crashes"] == 1


@pytest.mark.parametrize("pack", [tar_of, zip_of])
def test_escaping_names_are_read_and_write_nothing(read_one, tmp_path, pack):
    target = tmp_path / "escaped.log"
    analysis = read_one("bundle", pack({str(target): LOG, f"../../../../../..{target}": LOG}))
    assert list(statuses(analysis).values()) == ["read", "read"]
    assert not target.exists()


def test_links_in_a_tar_are_skipped(read_one, tmp_path):
    (tmp_path / "private.log").write_text(LOG)
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        for name, kind in (("soft.log", tarfile.SYMTYPE), ("hard.log", tarfile.LNKTYPE)):
            link = tarfile.TarInfo(name)
            link.type, link.linkname = kind, str(tmp_path / "private.log")
            archive.addfile(link)
    assert statuses(read_one("links.tar", buffer.getvalue())) == {"soft.log": "skipped", "hard.log": "skipped"}


def test_links_in_a_folder_are_skipped(write, tmp_path, catalog):
    folder = write({"real.log": klog("09:00:00.000000", "hello")})
    (tmp_path / "private.log").write_text(LOG)
    (folder / "file.log").symlink_to(tmp_path / "private.log")
    (folder / "loop").symlink_to(folder)
    assert statuses(analyze([folder], catalog.patterns)) == {
        "real.log": "read",
        "file.log": "skipped",
        "loop": "skipped",
    }


def test_a_cut_off_gzip_gives_everything_before_the_cut(read_one):
    packed = gzip.compress(noisy_log(3000).encode())
    report = read_one("api.log.gz", packed[: len(packed) // 2]).report
    assert 1300 < report["counts"]["webhook_timeouts"] < 1700
    assert "gzip data is cut off" in report["problems"][0]["message"]


def test_a_gzip_with_a_wrong_checksum_is_reported(read_one):
    packed = bytearray(gzip.compress(LOG.encode()))
    packed[-6] ^= 0xFF
    assert "corrupt" in read_one("api.log.gz", bytes(packed)).report["problems"][0]["message"]


@pytest.mark.parametrize("cut", [1024, 1100, 1600], ids=["between members", "in a header", "in a member"])
def test_a_cut_off_tar_keeps_its_first_files_and_says_so(read_one, cut):
    analysis = read_one("b.tar", tar_of({"first.log": AUDIT_STACK, "second.log": noisy_log(10)})[:cut])
    assert statuses(analysis)["first.log"] == "read"
    assert statuses(analysis)["b.tar"] == "failed"
    assert "Files after that point are missing" in analysis.report["problems"][-1]["message"]


def test_a_corrupt_tar_header_is_not_taken_for_the_end(read_one):
    packed = bytearray(tar_of({"first.log": AUDIT_STACK, "second.log": LOG}))
    packed[1024:1030] = b"\xff" * 6
    assert "damaged" in read_one("b.tar", bytes(packed)).report["problems"][0]["message"]


def test_a_cut_off_zip_names_the_cause(read_one):
    assert "probably cut off" in read_one("b.zip", zip_of(FILES)[:-30]).report["problems"][0]["message"]


@pytest.mark.parametrize(
    ("limits", "setting"),
    [
        (Limits(max_members=2), "PLANEWATCH_MAX_MEMBERS"),
        (Limits(max_unpacked_bytes=100_000), "PLANEWATCH_MAX_UNPACKED_BYTES"),
        (Limits(unpack_ratio_exempt_bytes=1000, max_unpack_ratio=10), "PLANEWATCH_MAX_UNPACK_RATIO"),
    ],
)
@pytest.mark.parametrize("pack", [lambda files: tar_of(files, "gz"), zip_of])
def test_a_bomb_is_refused_with_the_name_of_its_setting(read_one, pack, limits, setting):
    with pytest.raises(LimitExceededError, match=setting):
        read_one("bomb", pack({f"{n}.log": "x\n" * 200_000 for n in range(3)}), limits)


def test_endless_nesting_fails_that_file_alone(read):
    packed = LOG.encode()
    for _ in range(10):
        packed = gzip.compress(packed)
    analysis = read({"deep.gz": packed, "api.log": LOG})
    assert statuses(analysis) == {"deep.gz": "failed", "api.log": "read"}
    assert "PLANEWATCH_MAX_NESTING" in analysis.report["problems"][0]["message"]


def test_every_file_is_accounted_for(read):
    files = {
        "api.log": LOG,
        "empty.log": "",
        "notes.txt": "hello\n",
        "._api.log": "x",
        "bad.log": bytes(range(256)) * 4,
    }
    report = read(files).report
    assert {key: report["files"][key] for key in ("total", "read", "skipped", "failed")} == {
        "total": 5,
        "read": 1,
        "skipped": 3,
        "failed": 1,
    }
    assert [problem["file"] for problem in report["problems"]] == ["bad.log"]
