"""Elections, slow disks and the quota in etcd's log, as zap writes them and as releases before 3.5 did."""

import re

from ingest.formats.clock import go_milliseconds
from ingest.formats.logs.framing import LogLine
from ingest.formats.logs.lines.base import LineParser
from ingest.formats.output import Sighting

LEADER_ELECTED = "etcd.leader_elected"
SLOW_SYNC = "etcd.slow_sync"
SLOW_APPLY = "etcd.slow_apply"
QUOTA = "etcd.quota"

_ELECTION = re.compile(
    r"raft\.node: \w+ (?:elected leader|changed leader from \w+ to) (?P<leader>[0-9a-f]+) at term (?P<term>\d{1,15})"
)
_QUOTA = re.compile(r'"enabled backend quota.*? quota-size-bytes=(\d{1,18})')
_SLOW = {
    SLOW_SYNC: re.compile(r'(?:^"slow fdatasync" took="|wal: sync duration of )([^\s",]+)'),
    SLOW_APPLY: re.compile(r'(?:^"apply request took too long" took="| took too long \()([^\s")]+)'),
}


def _read(line: LogLine, component: str) -> Sighting | None:
    if match := _ELECTION.search(line.message):
        return Sighting(LEADER_ELECTED, {"leader": match["leader"], "term": int(match["term"])})
    if match := _QUOTA.match(line.message):
        return Sighting(QUOTA, {"bytes": int(match[1])})
    for kind, wording in _SLOW.items():
        if match := wording.search(line.message):
            return Sighting(kind, {"ms": round(go_milliseconds(match[1]))})
    return None


PARSER = LineParser(
    kinds=(LEADER_ELECTED, SLOW_SYNC, SLOW_APPLY, QUOTA),
    literals=(
        "raft.node: ",
        "enabled backend quota",
        "slow fdatasync",
        "sync duration of",
        "request took too long",
        ") to execute",
    ),
    read=_read,
)
