id: etcd-stale-learners
title: etcd 3.6 takes promoted members for learners
area: etcd
headline:
  confirmed: etcd {started.version}[[ on {refusal.node}]] could not start, because it counts too many learners
  likely: etcd[[ on {refusal.node}]] probably could not start because it takes promoted members for learners
  possible: etcd[[ on {refusal.node}]] counts too many learners
mechanism: >
  etcd 3.5.1 to 3.5.19 saved a learner's promotion in its old store only. 3.6 reads the new store, in which those members
  are still learners, and will not start with more than one. 3.5.20 fixed that, but a member that joined by snapshot from
  an older one can still carry the stale record.

alerts:
  - {alertname: KubePodCrashLooping, container: etcd}

signals:
  logs:
    - kind: etcd.too_many_learners
      literal: "membership: too many learner member"
      regex: '^(?:"Validation on (?P<refused>configuration change) failed)?'

past_after: 1h

clauses:
  - id: refusal
    title: etcd found too many learners among its members
    part: failure
    signal: etcd.too_many_learners
    # A running member uses the same words to refuse a second learner.
    where: {refused: {is_not: [configuration change]}}
    found: etcd[[ on {refusal.node}]] logged "too many learner members".

  - id: started
    title: It was just starting as 3.6
    role: confirming
    part: cause
    signal: release
    where: {product: etcd, version: {matches: '^3\.6\.'}}
    same: [node]
    within: {before: 1m}
    sources: ["log:etcd"]
    covered: 10s
    if_contradicted: ruled_out
    found: etcd {started.version} was starting.
    not_found: No 3.6 member was starting. A running cluster uses the same words to refuse a second learner.
    collect:
      what: That member's log from its start
      commands: ["@previous-control-plane-log etcd {refusal.node|NODE}"]

actions:
  - text: Stop the upgrade, so that the other members keep their majority. Take a snapshot and copy this member's data folder, then put it back on the latest 3.5.
  - when: later
    text: Bring every member to the latest 3.5 release before moving any to 3.6.

sources:
  - title: "etcd issue 19557: the report"
    url: https://github.com/etcd-io/etcd/issues/19557
  - title: "etcd issue 20793: the stale record spreads by snapshot"
    url: https://github.com/etcd-io/etcd/issues/20793

examples:
  - name: the first start as 3.6
    expect: confirmed
    files:
      etcd.log: |
        {"level":"info","ts":"2025-06-12T09:14:00.000Z","caller":"embed/etcd.go:318","msg":"starting an etcd server","etcd-version":"3.6.1"}
        {"level":"fatal","ts":"2025-06-12T09:14:00.400Z","caller":"etcdmain/etcd.go:183","msg":"discovery failed","error":"membership: too many learner members in cluster"}
  - name: a running cluster refuses a second learner
    expect: nothing
    files:
      etcd.log: |
        {"level":"info","ts":"2025-06-12T08:00:00.000Z","caller":"embed/etcd.go:318","msg":"starting an etcd server","etcd-version":"3.6.1"}
        {"level":"error","ts":"2025-06-12T09:14:00.400Z","caller":"etcdserver/server.go:2100","msg":"Validation on configuration change failed","error":"membership: too many learner members in cluster"}
  - name: a member that has just started refuses a second learner
    expect: nothing
    files:
      etcd.log: |
        {"level":"info","ts":"2025-06-12T09:13:30.000Z","caller":"embed/etcd.go:318","msg":"starting an etcd server","etcd-version":"3.6.1"}
        {"level":"error","ts":"2025-06-12T09:14:00.400Z","caller":"etcdserver/server.go:2100","msg":"Validation on configuration change failed","error":"membership: too many learner members in cluster"}
  - name: long after a start
    expect: ruled_out
    files:
      etcd.log: |
        {"level":"info","ts":"2025-06-12T08:00:00.000Z","caller":"embed/etcd.go:318","msg":"starting an etcd server","etcd-version":"3.6.1"}
        {"level":"warn","ts":"2025-06-12T09:14:00.400Z","msg":"failed to add a member","error":"membership: too many learner members in cluster"}
