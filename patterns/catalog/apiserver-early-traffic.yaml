id: apiserver-early-traffic
title: Clients reach an API server that is still starting
area: kube-apiserver
headline:
  confirmed: "{clients.distinct.user} clients reached kube-apiserver[[ on {early.node}]] before it was ready, and were refused"
  likely: Clients reached kube-apiserver[[ on {early.node}]] before it was ready, and were refused
  possible: A client reached kube-apiserver[[ on {early.node}]] before it was ready, and was refused
mechanism: >
  An API server listens before its admission caches are full and its routes are installed. A load balancer that checks only
  the port, or /livez, sends it requests in that time, and they are refused with errors that clients may not retry. With
  one API server, or for the controllers on its own node, this cannot be avoided.

signals:
  audit:
    - kind: audit.too_early
      where:
        message: {matches: 'not yet ready to handle request|before all known HTTP paths'}
        user: {does_not_match: '^system:(apiserver|kube-controller-manager|kube-scheduler|serviceaccount:kube-system:.*)$'}
      fields: [user]

episode_gap: 2m
past_after: 15m
one_off: true

clauses:
  - id: early
    title: Requests were refused because the server was not ready
    part: failure
    signal: audit.too_early
    at_least: 5
    found: "{early.count} requests of {early.user} were refused as too early."

  - id: start
    title: That server had just started
    role: confirming
    part: cause
    signal: apiserver.start
    same: [node]
    within: {before: 3m, after: 5s}
    sources: ["log:kube-apiserver", "audit:starts"]
    found: kube-apiserver[[ on {start.node}]] began to serve requests.
    not_found: The server had been running for minutes, so its caches are stuck rather than cold.
    collect: &server_log
      what: That server's log and audit log, from its start
      commands: ["@control-plane-log kube-apiserver {early.node|NODE}"]

  - id: clients
    title: Three clients or more were refused
    role: confirming
    part: check
    signal: audit.too_early
    same: [node]
    within: {around: all}
    distinct: user
    at_least: 3
    sources: [audit]
    covered: any
    found: "{clients.distinct.user} were."
    not_found: Only one or two clients were, and they may be on that server's own node.
    collect: *server_log

actions:
  - text: Point the load balancer's health check at /readyz, and restart one API server at a time.

sources:
  - title: "Kubernetes issue 45786: a server answers before admission is ready"
    url: https://github.com/kubernetes/kubernetes/issues/45786
  - title: "Kubernetes enhancement 3028: avoiding a server that is not initialised"
    url: https://github.com/kubernetes/enhancements/issues/3028

examples:
  - name: three clients just after a start
    expect: confirmed
    files:
      kube-apiserver.log: |
        I0312 09:14:00.000000       1 secure_serving.go:211] Serving securely on [::]:6443
      audit.log: |
        {"auditID":"14-2","stage":"ResponseComplete","verb":"create","user":{"username":"user-2"},"objectRef":{"resource":"pods"},"responseStatus":{"code":403,"message":"pods \"web\" is forbidden: not yet ready to handle request"},"requestReceivedTimestamp":"2024-03-12T09:14:02.000000Z"}
        {"auditID":"14-3","stage":"ResponseComplete","verb":"create","user":{"username":"user-0"},"objectRef":{"resource":"pods"},"responseStatus":{"code":403,"message":"pods \"web\" is forbidden: not yet ready to handle request"},"requestReceivedTimestamp":"2024-03-12T09:14:03.000000Z"}
        {"auditID":"14-4","stage":"ResponseComplete","verb":"create","user":{"username":"user-1"},"objectRef":{"resource":"pods"},"responseStatus":{"code":403,"message":"pods \"web\" is forbidden: not yet ready to handle request"},"requestReceivedTimestamp":"2024-03-12T09:14:04.000000Z"}
        {"auditID":"14-5","stage":"ResponseComplete","verb":"create","user":{"username":"user-2"},"objectRef":{"resource":"pods"},"responseStatus":{"code":403,"message":"pods \"web\" is forbidden: not yet ready to handle request"},"requestReceivedTimestamp":"2024-03-12T09:14:05.000000Z"}
        {"auditID":"14-6","stage":"ResponseComplete","verb":"create","user":{"username":"user-0"},"objectRef":{"resource":"pods"},"responseStatus":{"code":403,"message":"pods \"web\" is forbidden: not yet ready to handle request"},"requestReceivedTimestamp":"2024-03-12T09:14:06.000000Z"}
  - name: only the server's own client
    expect: nothing
    files:
      audit.log: |
        {"auditID":"14-2","stage":"ResponseComplete","verb":"create","user":{"username":"system:apiserver"},"objectRef":{"resource":"pods"},"responseStatus":{"code":403,"message":"pods \"web\" is forbidden: not yet ready to handle request"},"requestReceivedTimestamp":"2024-03-12T09:14:02.000000Z"}
        {"auditID":"14-3","stage":"ResponseComplete","verb":"create","user":{"username":"system:apiserver"},"objectRef":{"resource":"pods"},"responseStatus":{"code":403,"message":"pods \"web\" is forbidden: not yet ready to handle request"},"requestReceivedTimestamp":"2024-03-12T09:14:03.000000Z"}
        {"auditID":"14-4","stage":"ResponseComplete","verb":"create","user":{"username":"system:apiserver"},"objectRef":{"resource":"pods"},"responseStatus":{"code":403,"message":"pods \"web\" is forbidden: not yet ready to handle request"},"requestReceivedTimestamp":"2024-03-12T09:14:04.000000Z"}
        {"auditID":"14-5","stage":"ResponseComplete","verb":"create","user":{"username":"system:apiserver"},"objectRef":{"resource":"pods"},"responseStatus":{"code":403,"message":"pods \"web\" is forbidden: not yet ready to handle request"},"requestReceivedTimestamp":"2024-03-12T09:14:05.000000Z"}
        {"auditID":"14-6","stage":"ResponseComplete","verb":"create","user":{"username":"system:apiserver"},"objectRef":{"resource":"pods"},"responseStatus":{"code":403,"message":"pods \"web\" is forbidden: not yet ready to handle request"},"requestReceivedTimestamp":"2024-03-12T09:14:06.000000Z"}
