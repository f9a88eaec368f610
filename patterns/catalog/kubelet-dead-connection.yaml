id: kubelet-dead-connection
title: A kubelet keeps using a dead connection
area: nodes
headline:
  confirmed: The kubelet[[ on {dead.node}]] kept using one closed connection to the API for {dead.duration}
  likely: The kubelet[[ on {dead.node}]] is probably stuck on a closed connection to the API
  possible: The kubelet[[ on {dead.node}]] may be stuck on a closed connection to the API
mechanism: >
  All of a kubelet's requests share one HTTP/2 connection. After a network fault, older clients could keep that connection
  in their pool though it was closed, and never dial another. The node goes NotReady while the kubelet's own health check
  passes. The sign is that every error names the same local port.

alerts:
  - {alertname: [KubeNodeNotReady, KubeNodeUnreachable]}

signals:
  logs:
    - kind: client.closed_connection
      literal: ": use of closed network connection"
      regex: 'https://.*(?:read|write) tcp (?P<socket>\S+->\S+): use of closed network connection'

subject: [node, socket]
episode_gap: 5m
past_after: 15m

clauses:
  - id: dead
    title: Requests failed on one and the same closed socket for a minute or more
    part: failure
    signal: client.closed_connection
    where: {component: [kubelet, hyperkube]}
    at_least: 5
    lasts: 1m
    found: "{dead.count} requests failed on {dead.socket}."
    collect:
      what: That node's kubelet log
      commands: ["@unit-log kubelet {dead.node|NODE}"]

releases:
  kubernetes:
    affected: [{since: 1.16.0, before: 1.20.0}]
    fixed_in: [1.18.18, 1.19.5, 1.20.0]
    note: The fix is in the kubelet, which may be older than the API server.

actions:
  - text: Restart the kubelet[[ on {dead.node}]].
    command: ssh {dead.node|NODE} systemctl restart kubelet
  - when: later
    text: Upgrade the kubelets to a release that checks its connection's health.

sources:
  - title: "Kubernetes issue 87615: the report"
    url: https://github.com/kubernetes/kubernetes/issues/87615

examples:
  - name: one port for four minutes
    expect: confirmed
    files:
      kubelet.log: |
        E0312 09:10:00.000000     812 kubelet_node_status.go:402] Error updating node status, will retry: Get "https://192.0.2.10:6443/api/v1/nodes/node-1": write tcp 192.0.2.21:40112->192.0.2.10:6443: use of closed network connection
        E0312 09:11:00.000000     812 kubelet_node_status.go:402] Error updating node status, will retry: Get "https://192.0.2.10:6443/api/v1/nodes/node-1": write tcp 192.0.2.21:40112->192.0.2.10:6443: use of closed network connection
        E0312 09:12:00.000000     812 kubelet_node_status.go:402] Error updating node status, will retry: Get "https://192.0.2.10:6443/api/v1/nodes/node-1": write tcp 192.0.2.21:40112->192.0.2.10:6443: use of closed network connection
        E0312 09:13:00.000000     812 kubelet_node_status.go:402] Error updating node status, will retry: Get "https://192.0.2.10:6443/api/v1/nodes/node-1": write tcp 192.0.2.21:40112->192.0.2.10:6443: use of closed network connection
        E0312 09:14:00.000000     812 kubelet_node_status.go:402] Error updating node status, will retry: Get "https://192.0.2.10:6443/api/v1/nodes/node-1": write tcp 192.0.2.21:40112->192.0.2.10:6443: use of closed network connection
  - name: a new connection each time
    expect: nothing
    files:
      kubelet.log: |
        E0312 09:10:00.000000     812 kubelet_node_status.go:402] Error updating node status, will retry: Get "https://192.0.2.10:6443/api/v1/nodes/node-1": write tcp 192.0.2.21:40110->192.0.2.10:6443: use of closed network connection
        E0312 09:11:00.000000     812 kubelet_node_status.go:402] Error updating node status, will retry: Get "https://192.0.2.10:6443/api/v1/nodes/node-1": write tcp 192.0.2.21:40111->192.0.2.10:6443: use of closed network connection
        E0312 09:12:00.000000     812 kubelet_node_status.go:402] Error updating node status, will retry: Get "https://192.0.2.10:6443/api/v1/nodes/node-1": write tcp 192.0.2.21:40112->192.0.2.10:6443: use of closed network connection
        E0312 09:13:00.000000     812 kubelet_node_status.go:402] Error updating node status, will retry: Get "https://192.0.2.10:6443/api/v1/nodes/node-1": write tcp 192.0.2.21:40113->192.0.2.10:6443: use of closed network connection
        E0312 09:14:00.000000     812 kubelet_node_status.go:402] Error updating node status, will retry: Get "https://192.0.2.10:6443/api/v1/nodes/node-1": write tcp 192.0.2.21:40114->192.0.2.10:6443: use of closed network connection
