id: etcd-watch-missed-delete
title: etcd can leave a deletion out of a watch
area: etcd
advisory: true
mechanism: >
  A watch that opens at the very revision of a compaction can miss a deletion made at that revision. The watcher goes on
  believing that the object exists. etcd logs nothing when it happens.

releases:
  etcd:
    affected: [{since: 3.4.0, before: 3.4.36}, {since: 3.5.0, before: 3.5.18}]
    fixed_in: [3.4.36, 3.5.18]

actions:
  - when: later
    text: Upgrade etcd.

sources:
  - title: "etcd's robustness record, issue 19179"
    url: https://github.com/etcd-io/etcd/blob/main/tests/robustness/README.md
  - title: "etcd's changelog for 3.5"
    url: https://github.com/etcd-io/etcd/blob/main/CHANGELOG/CHANGELOG-3.5.md

examples:
  - name: the last release without the fix
    expect: advisory
    files:
      etcd.log: |
        {"level":"info","ts":"2025-03-12T09:00:00.000Z","msg":"starting an etcd server","etcd-version":"3.5.17"}
  - name: the fix on the older branch
    expect: nothing
    files:
      etcd.log: |
        {"level":"info","ts":"2025-03-12T09:00:00.000Z","msg":"starting an etcd server","etcd-version":"3.4.36"}
