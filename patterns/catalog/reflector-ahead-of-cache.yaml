id: reflector-ahead-of-cache
title: A client is stuck ahead of the watch cache
area: kube-apiserver
headline:
  confirmed: "{stuck.component|A client}[[ on {stuck.node}]] asked for one resource version for {stuck.duration}, which the API server's cache had not reached"
  likely: "{stuck.component|A client}[[ on {stuck.node}]] is probably stuck ahead of the API server's cache"
  possible: "{stuck.component|A client}[[ on {stuck.node}]] may be stuck ahead of the API server's cache"
mechanism: >
  After it reconnects, a client lists from the last resource version that it saw. Another API server's cache of a resource
  that seldom changes can be behind that version, and stays behind until something changes. The list times out, and the
  client asks again for the same version. Its view of that resource is frozen meanwhile.

signals:
  logs:
    - kind: reflector.too_large
      literal: "Too large resource version: "
      regex: '(?:[Ff]ailed to list (?P<type>\S+): .*)?Too large resource version: (?P<wanted>\d+), current'

subject: [node, component, wanted]
episode_gap: 5m
past_after: 15m

clauses:
  - id: stuck
    title: The same version was refused as too large for three minutes or more
    part: failure
    signal: reflector.too_large
    at_least: 3
    lasts: 3m
    found: "{stuck.count} lists[[ of {stuck.type}]] asked for version {stuck.wanted}, and timed out."
    collect:
      what: That client's log, for ten minutes or more
      commands: ["kubectl -n {stuck.namespace|NAMESPACE} logs {stuck.pod|POD} --timestamps > client.log"]

releases:
  kubernetes:
    affected: [{since: 1.17.0, before: 1.18.9}]
    mitigated_in: [1.18.9, 1.19.1, 1.20.0]
    note: The change is in the client's own copy of client-go, which may be older than the server. The fault has been reported again since.

actions:
  - text: Restart {stuck.component|that client}[[ on {stuck.node}]], or change any object of that resource so that the caches move on.

sources:
  - title: "Kubernetes issue 91073: the report"
    url: https://github.com/kubernetes/kubernetes/issues/91073
  - title: "Kubernetes issue 107133: it comes back"
    url: https://github.com/kubernetes/kubernetes/issues/107133

examples:
  - name: one version for four minutes
    expect: confirmed
    files:
      kubelet.log: |
        E0312 09:10:00.000000       1 reflector.go:178] Failed to list *v1.CSIDriver: Timeout: Too large resource version: 7345, current: 7100
        E0312 09:12:00.000000       1 reflector.go:178] Failed to list *v1.CSIDriver: Timeout: Too large resource version: 7345, current: 7100
        E0312 09:14:00.000000       1 reflector.go:178] Failed to list *v1.CSIDriver: Timeout: Too large resource version: 7345, current: 7100
  - name: a cache that lags, and a client that moves on
    expect: nothing
    files:
      kubelet.log: |
        E0312 09:10:00.000000       1 reflector.go:178] Failed to list *v1.CSIDriver: Timeout: Too large resource version: 7340, current: 7100
        E0312 09:12:00.000000       1 reflector.go:178] Failed to list *v1.CSIDriver: Timeout: Too large resource version: 7341, current: 7100
        E0312 09:14:00.000000       1 reflector.go:178] Failed to list *v1.CSIDriver: Timeout: Too large resource version: 7342, current: 7100
