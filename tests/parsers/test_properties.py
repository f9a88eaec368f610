"""Seeded properties: how a log was framed, saved and cut into blocks changes nothing, and no damage crashes a parser."""

import json
import random
from datetime import UTC, datetime, timedelta
from functools import partial

import pytest
from msgspec import msgpack

from ingest.analysis.captures import reader
from ingest.formats.facts import AnyFact
from ingest.formats.text import read_blocks
from patterns.signals import Signal
from tests.builders import (
    AUDIT_STACK,
    SAMPLES,
    audit_event,
    event,
    files_in,
    json_lines,
    klog,
    pod,
    webhook_echo,
    webhook_warning,
    yaml_list,
)
from tests.captures import MONDAY
from tests.framings import FRAMINGS, SAVED_AS, START
from tests.parsers.test_exports import EVENT_TABLE, INSIGHTS_EVENTS, WIDE_EVENT_TABLE, gke_entry


def random_log(chance):
    """Return timed lines, with the number of timeouts and crashes among them. Some cross New Year."""
    time = chance.choice([START, datetime(2023, 12, 31, 23, 59, 30, tzinfo=UTC)])
    kinds = ["noise", *chance.choices(["noise", "timeout", "crash"], [10, 5, 1], k=25), "timeout", "crash"]
    lines = []
    for number, kind in enumerate(kinds):
        time += timedelta(milliseconds=chance.randrange(1, 4000), seconds=6 * (kind == "crash"))
        clock, day = f"{time:%H:%M:%S.%f}", f"{time:%m%d}"
        text = klog(clock, f'naïve, "quoted" \\ ☃ {number}', day=day)
        if kind == "timeout":
            text = webhook_warning(clock, day=day) + webhook_echo(clock, day=day)
        lines += [(time, line) for line in (text + AUDIT_STACK * (kind == "crash")).splitlines()]
    return lines, kinds.count("timeout"), kinds.count("crash")


def facts(analysis):
    # Without the year, which some framings do not carry.
    return sorted(
        (signal.kind, f"{signal.time:%m-%d %H:%M:%S}", signal.count, signal.get("webhook"), signal.get("frames"))
        for signal in analysis.capture.signals
    )


@pytest.mark.parametrize("framing", FRAMINGS)
def test_a_log_gives_the_same_facts_however_it_is_framed_saved_and_cut(framing, read_one, monkeypatch):
    for saved_as, save in SAVED_AS.items():
        chance = random.Random(f"{framing} {saved_as}")
        lines, timeouts, crashes = random_log(chance)
        monkeypatch.setattr(reader, "read_blocks", read_blocks)
        plain = read_one("saved", FRAMINGS["bare"](lines))
        block_bytes = chance.choice([7, 61, 509, 4096])
        monkeypatch.setattr(reader, "read_blocks", partial(read_blocks, block_bytes=block_bytes))
        framed = read_one("saved", save(FRAMINGS[framing](lines)))
        assert facts(framed) == facts(plain), (saved_as, block_bytes)
        counts = framed.report["counts"]
        assert (counts["webhook_timeouts"], counts["crashes"], framed.report["problems"]) == (timeouts, crashes, [])


@pytest.mark.parametrize("framing", FRAMINGS)
def test_no_break_spaces_hide_no_crash(framing, read_one):
    lines = random_log(random.Random(1))[0]
    copied = [(time, text.replace(" ", "\xa0")) for time, text in lines]
    found = facts(read_one("saved", FRAMINGS[framing](copied)))
    assert found == facts(read_one("saved", FRAMINGS["bare"](lines))) != []


def test_half_a_surrogate_pair_fails_no_upload(read_one):
    events = [audit_event(1, user="\ud800"), audit_event(2, user="\\ud800 \U0001f600")]
    report = read_one("audit.json", json.dumps(events, indent=1)).report
    assert (report["counts"]["audit_requests"], report["problems"]) == (2, [])


def seeds():
    lines = random_log(random.Random(0))[0][-25:]
    files = {f"{name}.log": frame(lines).encode() for name, frame in FRAMINGS.items()}
    texts = {
        "audit.log": json_lines(*map(audit_event, range(5))),
        "audit.json": json.dumps({"kind": "EventList", "items": [audit_event()]}, indent=1),
        "gke.json": json.dumps([gke_entry()], indent=1),
        "objects.yaml": yaml_list(pod(restarts=2), event()),
        "objects.json": json.dumps({"items": [pod(restarts=2), event()]}, indent=1),
        "events.txt": EVENT_TABLE,
        "wide.txt": WIDE_EVENT_TABLE,
        "insights.json": INSIGHTS_EVENTS,
        "identities.txt": "ID     LABELS\n1234   k8s:app=web\n       k8s:tier=front\n",
        "metrics.txt": '# TYPE cilium_identity gauge\ncilium_identity{type="cluster_local"} 12 1710234840000\n',
    }
    files |= {name: text.encode() for name, text in texts.items()} | MONDAY
    for archive in sorted(SAMPLES.glob("*.tar.gz")):
        files |= {f"{archive.stem}/{name}": data[:6000] for name, data in files_in(archive).items()}
    return files


ODD_VALUES = [b"null", b"[]", b"{}", b"-1", b"1e999", b"true", b'"\\ud800"', b'"\\u0000"', b"9" * 5000, b'[{"a":1}]']


def damage(data, chance):
    for _ in range(chance.randint(1, 4)):
        at = chance.randrange(len(data) + 1)
        value = data.find(b":", at) + 1
        end = min(
            (found for found in (data.find(b",", value), data.find(b"\n", value)) if found > 0), default=len(data)
        )
        data = chance.choice(
            [
                data[:at],
                data[:at] + data[at + chance.randrange(80) :],
                data[:at] + chance.randbytes(2) + data[at + 1 :],
                data[:at] + chance.choice([b"\n", b'"', b"99", b"\r", b"[" * 3000]) + data[at:],
                *[data[:value] + b" " + chance.choice(ODD_VALUES) + data[end:]] * 4,
            ]
        )
    return data


def damaged_files(seed):
    chance = random.Random(seed)
    return {f"{copy}/{name}": damage(data, chance) for name, data in seeds().items() for copy in range(6)}


@pytest.mark.parametrize("seed", range(8))
def test_no_damage_makes_a_parser_fail(seed, read, caplog):
    files = damaged_files(seed)
    analysis = read(files)
    report = analysis.report
    # A share's results travel as MessagePack, whose decoder checks every type.
    assert msgpack.decode(msgpack.encode(analysis.capture.facts), type=list[AnyFact]) == analysis.capture.facts
    assert msgpack.decode(msgpack.encode(analysis.capture.signals), type=list[Signal]) == analysis.capture.signals
    # A parser's exception is caught, to save the rest of the bundle, and logged.
    assert [record.getMessage() for record in caplog.records if record.exc_info] == []
    outcomes = report["files"]
    assert outcomes["read"] + outcomes["skipped"] + outcomes["failed"] == outcomes["total"] >= len(files)
    assert outcomes["read"] > len(files) / 3
    json.dumps(report, ensure_ascii=False, allow_nan=False).encode()
