id: etcd-crash-inconsistency
title: An etcd member that crashes under load can lose committed writes
area: etcd
advisory: true
mechanism: >
  These releases can record an entry as applied before they have applied it. A member that is killed at that moment skips
  the entry when it comes back, and differs from its peers from then on. Only etcd's corruption checks, which are off by
  default, would notice.

releases:
  etcd:
    affected: [{since: 3.5.0, before: 3.5.3}]
    fixed_in: [3.5.3]
    note: A crash during defragmentation can do the same until 3.5.6.

actions:
  - when: later
    text: Upgrade etcd, and start it with --experimental-initial-corrupt-check.

sources:
  - title: "etcd: postmortem of the 3.5 data inconsistency"
    url: https://github.com/etcd-io/etcd/blob/main/Documentation/postmortems/v3.5-data-inconsistency.md

examples:
  - name: an affected release
    expect: advisory
    files:
      etcd.log: |
        {"level":"info","ts":"2022-03-12T09:00:00.000Z","msg":"starting an etcd server","etcd-version":"3.5.1"}
  - name: the branch before the fault
    expect: nothing
    files:
      etcd.log: |
        {"level":"info","ts":"2022-03-12T09:00:00.000Z","msg":"starting an etcd server","etcd-version":"3.4.16"}
