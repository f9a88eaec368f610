id: etcd-watch-event-loss
title: etcd can lose watch events around a compaction
area: etcd
advisory: true
mechanism: >
  A watcher that has fallen behind can skip events when the history is compacted, and is not told. Its cache then disagrees
  with a live read. etcd logs nothing when it happens.

releases:
  etcd:
    affected: [{since: 3.4.0, before: 3.4.31}, {since: 3.5.0, before: 3.5.13}]
    fixed_in: [3.4.31, 3.5.13]

actions:
  - when: later
    text: Upgrade etcd. If cached objects disagree with live reads, restart the API servers one at a time to rebuild their caches.

sources:
  - title: "etcd's robustness record, issue 17529"
    url: https://github.com/etcd-io/etcd/blob/main/tests/robustness/README.md
  - title: "etcd's changelog for 3.5"
    url: https://github.com/etcd-io/etcd/blob/main/CHANGELOG/CHANGELOG-3.5.md

examples:
  - name: the last release without the fix
    expect: advisory
    files:
      etcd.log: |
        {"level":"info","ts":"2024-03-12T09:00:00.000Z","msg":"starting an etcd server","etcd-version":"3.5.12"}
  - name: since upgraded
    expect: nothing
    files:
      etcd.log: |
        {"level":"info","ts":"2024-03-12T09:00:00.000Z","msg":"starting an etcd server","etcd-version":"3.5.12"}
        {"level":"info","ts":"2024-04-12T09:00:00.000Z","msg":"starting an etcd server","etcd-version":"3.5.13"}
