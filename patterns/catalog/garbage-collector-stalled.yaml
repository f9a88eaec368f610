id: garbage-collector-stalled
title: The garbage collector cannot fill its caches
area: controller-manager
headline: The garbage collector could not fill its caches for {stalled.duration}
mechanism: >
  The garbage collector lists every kind of resource. If one cannot be listed, because its conversion webhook or aggregated
  API is down, the collector keeps waiting for it. Without a change that came in Kubernetes 1.32, it collects
  nothing meanwhile, so the pods of a deleted ReplicaSet run on.

alerts:
  - {alertname: GarbageCollectorSyncFailed}

signals:
  logs:
    - kind: collector.sync_timeout
      literal: timed out waiting for dependency graph builder sync

subject: []
episode_gap: 10m
past_after: 15m

clauses:
  - id: stalled
    title: Its sync kept timing out for five minutes or more
    part: failure
    signal: collector.sync_timeout
    at_least: 3
    lasts: 5m
    found: The collector's sync timed out {stalled.count} times.
    collect:
      what: The controller manager's log, which names the resource that it cannot list
      commands: ["@control-plane-log kube-controller-manager {stalled.node|NODE}"]

actions:
  - text: Search the controller manager's log for "failed to list", and mend the webhook or aggregated API behind that resource.

sources:
  - title: "OpenShift runbook: GarbageCollectorSyncFailed"
    url: https://github.com/openshift/runbooks/blob/master/alerts/cluster-kube-controller-manager-operator/GarbageCollectorSyncFailed.md
  - title: "Kubernetes pull request 125796: one resource no longer blocks the rest"
    url: https://github.com/kubernetes/kubernetes/pull/125796

examples:
  - name: attempt after attempt
    expect: confirmed
    files:
      kube-controller-manager.log: |
        E0312 09:08:00.000000       1 garbagecollector.go:245] timed out waiting for dependency graph builder sync during GC sync (attempt 10)
        E0312 09:11:00.000000       1 garbagecollector.go:245] timed out waiting for dependency graph builder sync during GC sync (attempt 11)
        E0312 09:14:00.000000       1 garbagecollector.go:245] timed out waiting for dependency graph builder sync during GC sync (attempt 12)
  - name: one slow sync
    expect: nothing
    files:
      kube-controller-manager.log: |
        E0312 09:14:00.000000       1 garbagecollector.go:245] timed out waiting for dependency graph builder sync during GC sync (attempt 10)
