id: client-floods-api
title: One client floods the API server
area: kube-apiserver
headline:
  confirmed: "{client.user} flooded the API server[[ on {shed.node}]], which turned away {shed.count} requests with 429"
  likely: "{client.user} is probably flooding the API server[[ on {shed.node}]], which turned away {shed.count} requests with 429"
  possible: The API server[[ on {shed.node}]] turned away {shed.count} requests with 429
mechanism: >
  Flow control gives each priority level a share of the server, and answers 429 once that level's queues are full. A client
  in a tight loop fills them, and the clients that share its level wait or are turned away with it. Shares are of the
  audited requests, so an audit policy that leaves some out changes them.

alerts:
  - {alertname: [KubeAPITerminatedRequests, KubeAPIErrorBudgetBurn, KubeClientErrors]}

episode_gap: 5m
past_after: 15m

clauses:
  - id: shed
    title: The API server turned requests away with 429
    part: failure
    signal: audit.shed
    at_least: 20
    found: "{shed.component}[[ on {shed.node}]] answered {shed.count} requests with 429[[ over {shed.duration}]]."
    collect: &audit_log
      what: That server's whole audit log, for the minutes around the 429s
      commands: ["oc adm must-gather -- /usr/bin/gather_audit_logs", "@audit-log {shed.node|NODE}"]

  - id: client
    title: One client sent at least half of the requests in those minutes
    part: cause
    signal: audit.top_client
    where: {percent: {at_least: 50}}
    same: [node, component]
    within: {before: 1s, after: 1s}
    sources: [audit]
    covered: any
    found: "{client.user} sent {client.count} requests in those minutes, most often to {client.request}."
    not_found: No one client sent half of the requests. The load is spread over many, or the server was slow.
    collect: *audit_log

  - id: volume
    title: It sent five requests a second or more
    role: confirming
    part: check
    signal: audit.top_client
    where: {percent: {at_least: 50}, per_minute: {at_least: 300}}
    join: client
    same: [node, component, user]
    within: {before: 1m}
    sources: [audit]
    found: It sent {volume.per_minute} in a minute, which was {volume.percent}% of all.
    not_found: The busiest client sent too few requests to call it a flood, unless each was very costly.
    collect: *audit_log

  - id: steady
    title: It had not been as busy before the 429s began
    role: refuting
    part: check
    signal: audit.top_client
    where: {percent: {at_least: 50}, usual_percent: {at_least: 67}}
    join: client
    same: [node, component, user]
    within: {before: 1s, after: 1s, around: first}
    sources: [audit]
    covered: any
    if_contradicted: possible
    found: "{steady.user} had been about as busy while nothing was turned away, so the server may have slowed down instead."
    not_found: The log shows no calm minutes in which it was as busy.

  - id: started
    title: The server had not just started
    role: refuting
    part: check
    signal: apiserver.start
    same: [node, component]
    within: {before: 2m, around: all}
    sources: ["log:kube-apiserver", "audit:starts"]
    if_contradicted: possible
    found: The server had just started, when every client lists everything again.
    not_found: The server had been running for minutes.

consequences:
  - {pattern: apiserver-out-of-memory, within: {after: 3m}, same: [node]}
  - {pattern: leases-lost, within: {after: 1m}}

actions:
  - text: Scale down or stop {client.user|that client}, unless the control plane or the network depends on it. If it has to run, match it with a FlowSchema to a small priority level of its own.
  - text: See which priority levels are rejecting requests, and so who else is hurt.
    command: kubectl get --raw /debug/api_priority_and_fairness/dump_priority_levels
  - when: later
    text: Have the client back off, and watch instead of polling.
  - when: avoid
    text: Turning flow control off or raising its limits. They are what keeps the server up.

sources:
  - title: "Kubernetes: debugging flow control"
    url: https://github.com/kubernetes/website/blob/main/content/en/docs/reference/debug-cluster/flow-control.md

examples:
  - name: a few seconds of one client being turned away
    expect: likely
    files:
      audit.log: |
        {"auditID":"14-0","stage":"ResponseComplete","verb":"list","user":{"username":"system:serviceaccount:shop:sync"},"objectRef":{"resource":"pods"},"responseStatus":{"code":429},"requestReceivedTimestamp":"2024-03-12T09:14:00.000000Z"}
        {"auditID":"14-1","stage":"ResponseComplete","verb":"list","user":{"username":"system:serviceaccount:shop:sync"},"objectRef":{"resource":"pods"},"responseStatus":{"code":429},"requestReceivedTimestamp":"2024-03-12T09:14:01.000000Z"}
        {"auditID":"14-2","stage":"ResponseComplete","verb":"list","user":{"username":"system:serviceaccount:shop:sync"},"objectRef":{"resource":"pods"},"responseStatus":{"code":429},"requestReceivedTimestamp":"2024-03-12T09:14:02.000000Z"}
        {"auditID":"14-3","stage":"ResponseComplete","verb":"list","user":{"username":"system:serviceaccount:shop:sync"},"objectRef":{"resource":"pods"},"responseStatus":{"code":429},"requestReceivedTimestamp":"2024-03-12T09:14:03.000000Z"}
        {"auditID":"14-4","stage":"ResponseComplete","verb":"list","user":{"username":"system:serviceaccount:shop:sync"},"objectRef":{"resource":"pods"},"responseStatus":{"code":429},"requestReceivedTimestamp":"2024-03-12T09:14:04.000000Z"}
        {"auditID":"14-5","stage":"ResponseComplete","verb":"list","user":{"username":"system:serviceaccount:shop:sync"},"objectRef":{"resource":"pods"},"responseStatus":{"code":429},"requestReceivedTimestamp":"2024-03-12T09:14:05.000000Z"}
        {"auditID":"14-6","stage":"ResponseComplete","verb":"list","user":{"username":"system:serviceaccount:shop:sync"},"objectRef":{"resource":"pods"},"responseStatus":{"code":429},"requestReceivedTimestamp":"2024-03-12T09:14:06.000000Z"}
        {"auditID":"14-7","stage":"ResponseComplete","verb":"list","user":{"username":"system:serviceaccount:shop:sync"},"objectRef":{"resource":"pods"},"responseStatus":{"code":429},"requestReceivedTimestamp":"2024-03-12T09:14:07.000000Z"}
        {"auditID":"14-8","stage":"ResponseComplete","verb":"list","user":{"username":"system:serviceaccount:shop:sync"},"objectRef":{"resource":"pods"},"responseStatus":{"code":429},"requestReceivedTimestamp":"2024-03-12T09:14:08.000000Z"}
        {"auditID":"14-9","stage":"ResponseComplete","verb":"list","user":{"username":"system:serviceaccount:shop:sync"},"objectRef":{"resource":"pods"},"responseStatus":{"code":429},"requestReceivedTimestamp":"2024-03-12T09:14:09.000000Z"}
        {"auditID":"14-10","stage":"ResponseComplete","verb":"list","user":{"username":"system:serviceaccount:shop:sync"},"objectRef":{"resource":"pods"},"responseStatus":{"code":429},"requestReceivedTimestamp":"2024-03-12T09:14:10.000000Z"}
        {"auditID":"14-11","stage":"ResponseComplete","verb":"list","user":{"username":"system:serviceaccount:shop:sync"},"objectRef":{"resource":"pods"},"responseStatus":{"code":429},"requestReceivedTimestamp":"2024-03-12T09:14:11.000000Z"}
        {"auditID":"14-12","stage":"ResponseComplete","verb":"list","user":{"username":"system:serviceaccount:shop:sync"},"objectRef":{"resource":"pods"},"responseStatus":{"code":429},"requestReceivedTimestamp":"2024-03-12T09:14:12.000000Z"}
        {"auditID":"14-13","stage":"ResponseComplete","verb":"list","user":{"username":"system:serviceaccount:shop:sync"},"objectRef":{"resource":"pods"},"responseStatus":{"code":429},"requestReceivedTimestamp":"2024-03-12T09:14:13.000000Z"}
        {"auditID":"14-14","stage":"ResponseComplete","verb":"list","user":{"username":"system:serviceaccount:shop:sync"},"objectRef":{"resource":"pods"},"responseStatus":{"code":429},"requestReceivedTimestamp":"2024-03-12T09:14:14.000000Z"}
        {"auditID":"14-15","stage":"ResponseComplete","verb":"list","user":{"username":"system:serviceaccount:shop:sync"},"objectRef":{"resource":"pods"},"responseStatus":{"code":429},"requestReceivedTimestamp":"2024-03-12T09:14:15.000000Z"}
        {"auditID":"14-16","stage":"ResponseComplete","verb":"list","user":{"username":"system:serviceaccount:shop:sync"},"objectRef":{"resource":"pods"},"responseStatus":{"code":429},"requestReceivedTimestamp":"2024-03-12T09:14:16.000000Z"}
        {"auditID":"14-17","stage":"ResponseComplete","verb":"list","user":{"username":"system:serviceaccount:shop:sync"},"objectRef":{"resource":"pods"},"responseStatus":{"code":429},"requestReceivedTimestamp":"2024-03-12T09:14:17.000000Z"}
        {"auditID":"14-18","stage":"ResponseComplete","verb":"list","user":{"username":"system:serviceaccount:shop:sync"},"objectRef":{"resource":"pods"},"responseStatus":{"code":429},"requestReceivedTimestamp":"2024-03-12T09:14:18.000000Z"}
        {"auditID":"14-19","stage":"ResponseComplete","verb":"list","user":{"username":"system:serviceaccount:shop:sync"},"objectRef":{"resource":"pods"},"responseStatus":{"code":429},"requestReceivedTimestamp":"2024-03-12T09:14:19.000000Z"}
  - name: many clients, each turned away once
    expect: ruled_out
    files:
      audit.log: |
        {"auditID":"14-0","stage":"ResponseComplete","verb":"list","user":{"username":"system:node:node-0"},"objectRef":{"resource":"pods"},"responseStatus":{"code":429},"requestReceivedTimestamp":"2024-03-12T09:14:00.000000Z"}
        {"auditID":"14-1","stage":"ResponseComplete","verb":"list","user":{"username":"system:node:node-1"},"objectRef":{"resource":"pods"},"responseStatus":{"code":429},"requestReceivedTimestamp":"2024-03-12T09:14:01.000000Z"}
        {"auditID":"14-2","stage":"ResponseComplete","verb":"list","user":{"username":"system:node:node-2"},"objectRef":{"resource":"pods"},"responseStatus":{"code":429},"requestReceivedTimestamp":"2024-03-12T09:14:02.000000Z"}
        {"auditID":"14-3","stage":"ResponseComplete","verb":"list","user":{"username":"system:node:node-3"},"objectRef":{"resource":"pods"},"responseStatus":{"code":429},"requestReceivedTimestamp":"2024-03-12T09:14:03.000000Z"}
        {"auditID":"14-4","stage":"ResponseComplete","verb":"list","user":{"username":"system:node:node-4"},"objectRef":{"resource":"pods"},"responseStatus":{"code":429},"requestReceivedTimestamp":"2024-03-12T09:14:04.000000Z"}
        {"auditID":"14-5","stage":"ResponseComplete","verb":"list","user":{"username":"system:node:node-5"},"objectRef":{"resource":"pods"},"responseStatus":{"code":429},"requestReceivedTimestamp":"2024-03-12T09:14:05.000000Z"}
        {"auditID":"14-6","stage":"ResponseComplete","verb":"list","user":{"username":"system:node:node-6"},"objectRef":{"resource":"pods"},"responseStatus":{"code":429},"requestReceivedTimestamp":"2024-03-12T09:14:06.000000Z"}
        {"auditID":"14-7","stage":"ResponseComplete","verb":"list","user":{"username":"system:node:node-7"},"objectRef":{"resource":"pods"},"responseStatus":{"code":429},"requestReceivedTimestamp":"2024-03-12T09:14:07.000000Z"}
        {"auditID":"14-8","stage":"ResponseComplete","verb":"list","user":{"username":"system:node:node-8"},"objectRef":{"resource":"pods"},"responseStatus":{"code":429},"requestReceivedTimestamp":"2024-03-12T09:14:08.000000Z"}
        {"auditID":"14-9","stage":"ResponseComplete","verb":"list","user":{"username":"system:node:node-9"},"objectRef":{"resource":"pods"},"responseStatus":{"code":429},"requestReceivedTimestamp":"2024-03-12T09:14:09.000000Z"}
        {"auditID":"14-10","stage":"ResponseComplete","verb":"list","user":{"username":"system:node:node-10"},"objectRef":{"resource":"pods"},"responseStatus":{"code":429},"requestReceivedTimestamp":"2024-03-12T09:14:10.000000Z"}
        {"auditID":"14-11","stage":"ResponseComplete","verb":"list","user":{"username":"system:node:node-11"},"objectRef":{"resource":"pods"},"responseStatus":{"code":429},"requestReceivedTimestamp":"2024-03-12T09:14:11.000000Z"}
        {"auditID":"14-12","stage":"ResponseComplete","verb":"list","user":{"username":"system:node:node-12"},"objectRef":{"resource":"pods"},"responseStatus":{"code":429},"requestReceivedTimestamp":"2024-03-12T09:14:12.000000Z"}
        {"auditID":"14-13","stage":"ResponseComplete","verb":"list","user":{"username":"system:node:node-13"},"objectRef":{"resource":"pods"},"responseStatus":{"code":429},"requestReceivedTimestamp":"2024-03-12T09:14:13.000000Z"}
        {"auditID":"14-14","stage":"ResponseComplete","verb":"list","user":{"username":"system:node:node-14"},"objectRef":{"resource":"pods"},"responseStatus":{"code":429},"requestReceivedTimestamp":"2024-03-12T09:14:14.000000Z"}
        {"auditID":"14-15","stage":"ResponseComplete","verb":"list","user":{"username":"system:node:node-15"},"objectRef":{"resource":"pods"},"responseStatus":{"code":429},"requestReceivedTimestamp":"2024-03-12T09:14:15.000000Z"}
        {"auditID":"14-16","stage":"ResponseComplete","verb":"list","user":{"username":"system:node:node-16"},"objectRef":{"resource":"pods"},"responseStatus":{"code":429},"requestReceivedTimestamp":"2024-03-12T09:14:16.000000Z"}
        {"auditID":"14-17","stage":"ResponseComplete","verb":"list","user":{"username":"system:node:node-17"},"objectRef":{"resource":"pods"},"responseStatus":{"code":429},"requestReceivedTimestamp":"2024-03-12T09:14:17.000000Z"}
        {"auditID":"14-18","stage":"ResponseComplete","verb":"list","user":{"username":"system:node:node-18"},"objectRef":{"resource":"pods"},"responseStatus":{"code":429},"requestReceivedTimestamp":"2024-03-12T09:14:18.000000Z"}
        {"auditID":"14-19","stage":"ResponseComplete","verb":"list","user":{"username":"system:node:node-19"},"objectRef":{"resource":"pods"},"responseStatus":{"code":429},"requestReceivedTimestamp":"2024-03-12T09:14:19.000000Z"}
  - name: a drain that a disruption budget holds back
    expect: nothing
    files:
      audit.log: |
        {"auditID":"14-0","stage":"ResponseComplete","verb":"create","user":{"username":"drainer"},"objectRef":{"resource":"pods","subresource":"eviction"},"responseStatus":{"code":429},"requestReceivedTimestamp":"2024-03-12T09:14:00.000000Z"}
        {"auditID":"14-1","stage":"ResponseComplete","verb":"create","user":{"username":"drainer"},"objectRef":{"resource":"pods","subresource":"eviction"},"responseStatus":{"code":429},"requestReceivedTimestamp":"2024-03-12T09:14:01.000000Z"}
        {"auditID":"14-2","stage":"ResponseComplete","verb":"create","user":{"username":"drainer"},"objectRef":{"resource":"pods","subresource":"eviction"},"responseStatus":{"code":429},"requestReceivedTimestamp":"2024-03-12T09:14:02.000000Z"}
        {"auditID":"14-3","stage":"ResponseComplete","verb":"create","user":{"username":"drainer"},"objectRef":{"resource":"pods","subresource":"eviction"},"responseStatus":{"code":429},"requestReceivedTimestamp":"2024-03-12T09:14:03.000000Z"}
        {"auditID":"14-4","stage":"ResponseComplete","verb":"create","user":{"username":"drainer"},"objectRef":{"resource":"pods","subresource":"eviction"},"responseStatus":{"code":429},"requestReceivedTimestamp":"2024-03-12T09:14:04.000000Z"}
        {"auditID":"14-5","stage":"ResponseComplete","verb":"create","user":{"username":"drainer"},"objectRef":{"resource":"pods","subresource":"eviction"},"responseStatus":{"code":429},"requestReceivedTimestamp":"2024-03-12T09:14:05.000000Z"}
        {"auditID":"14-6","stage":"ResponseComplete","verb":"create","user":{"username":"drainer"},"objectRef":{"resource":"pods","subresource":"eviction"},"responseStatus":{"code":429},"requestReceivedTimestamp":"2024-03-12T09:14:06.000000Z"}
        {"auditID":"14-7","stage":"ResponseComplete","verb":"create","user":{"username":"drainer"},"objectRef":{"resource":"pods","subresource":"eviction"},"responseStatus":{"code":429},"requestReceivedTimestamp":"2024-03-12T09:14:07.000000Z"}
        {"auditID":"14-8","stage":"ResponseComplete","verb":"create","user":{"username":"drainer"},"objectRef":{"resource":"pods","subresource":"eviction"},"responseStatus":{"code":429},"requestReceivedTimestamp":"2024-03-12T09:14:08.000000Z"}
        {"auditID":"14-9","stage":"ResponseComplete","verb":"create","user":{"username":"drainer"},"objectRef":{"resource":"pods","subresource":"eviction"},"responseStatus":{"code":429},"requestReceivedTimestamp":"2024-03-12T09:14:09.000000Z"}
        {"auditID":"14-10","stage":"ResponseComplete","verb":"create","user":{"username":"drainer"},"objectRef":{"resource":"pods","subresource":"eviction"},"responseStatus":{"code":429},"requestReceivedTimestamp":"2024-03-12T09:14:10.000000Z"}
        {"auditID":"14-11","stage":"ResponseComplete","verb":"create","user":{"username":"drainer"},"objectRef":{"resource":"pods","subresource":"eviction"},"responseStatus":{"code":429},"requestReceivedTimestamp":"2024-03-12T09:14:11.000000Z"}
        {"auditID":"14-12","stage":"ResponseComplete","verb":"create","user":{"username":"drainer"},"objectRef":{"resource":"pods","subresource":"eviction"},"responseStatus":{"code":429},"requestReceivedTimestamp":"2024-03-12T09:14:12.000000Z"}
        {"auditID":"14-13","stage":"ResponseComplete","verb":"create","user":{"username":"drainer"},"objectRef":{"resource":"pods","subresource":"eviction"},"responseStatus":{"code":429},"requestReceivedTimestamp":"2024-03-12T09:14:13.000000Z"}
        {"auditID":"14-14","stage":"ResponseComplete","verb":"create","user":{"username":"drainer"},"objectRef":{"resource":"pods","subresource":"eviction"},"responseStatus":{"code":429},"requestReceivedTimestamp":"2024-03-12T09:14:14.000000Z"}
        {"auditID":"14-15","stage":"ResponseComplete","verb":"create","user":{"username":"drainer"},"objectRef":{"resource":"pods","subresource":"eviction"},"responseStatus":{"code":429},"requestReceivedTimestamp":"2024-03-12T09:14:15.000000Z"}
        {"auditID":"14-16","stage":"ResponseComplete","verb":"create","user":{"username":"drainer"},"objectRef":{"resource":"pods","subresource":"eviction"},"responseStatus":{"code":429},"requestReceivedTimestamp":"2024-03-12T09:14:16.000000Z"}
        {"auditID":"14-17","stage":"ResponseComplete","verb":"create","user":{"username":"drainer"},"objectRef":{"resource":"pods","subresource":"eviction"},"responseStatus":{"code":429},"requestReceivedTimestamp":"2024-03-12T09:14:17.000000Z"}
        {"auditID":"14-18","stage":"ResponseComplete","verb":"create","user":{"username":"drainer"},"objectRef":{"resource":"pods","subresource":"eviction"},"responseStatus":{"code":429},"requestReceivedTimestamp":"2024-03-12T09:14:18.000000Z"}
        {"auditID":"14-19","stage":"ResponseComplete","verb":"create","user":{"username":"drainer"},"objectRef":{"resource":"pods","subresource":"eviction"},"responseStatus":{"code":429},"requestReceivedTimestamp":"2024-03-12T09:14:19.000000Z"}
