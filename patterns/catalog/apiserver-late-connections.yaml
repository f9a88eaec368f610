id: apiserver-late-connections
title: A load balancer sends traffic to an API server that is stopping
area: kube-apiserver
headline:
  confirmed: New connections still reached {late.object} when it had almost stopped
  likely: New connections probably still reached {late.object} when it had almost stopped
  possible: "{late.object} reported late connections"
mechanism: >
  An OpenShift API server that is told to stop fails /readyz, and goes on serving for a while so that load balancers can take
  it out. It reports connections that arrive in the last fifth of that time. They mean that a load balancer is not following
  /readyz, and that clients may see errors in each rollout. Many releases never send the event, so its absence proves nothing.

signals:
  events:
    - {kind: shutdown.late_connections, reason: LateConnections}
    - {kind: shutdown.begun, reason: [ShutdownInitiated, TerminationStart]}

subject: []
past_after: 30m
one_off: true

clauses:
  - id: late
    title: An API server reported late connections
    part: failure
    signal: shutdown.late_connections
    found: "{late.object} got new connections at the end of its shutdown delay."

  - id: stopping
    title: That server had been told to stop
    role: confirming
    part: cause
    signal: shutdown.begun
    same: [object]
    within: {before: 5m}
    found: "{stopping.object} began to shut down."
    collect:
      what: The API servers' events
      commands: ["oc -n openshift-kube-apiserver get events -o yaml > events.yaml"]

actions:
  - text: Have each load balancer, internal and external, probe /readyz and drop a failing server within 30 seconds.

sources:
  - title: "OpenShift origin pull request 25236: what the event means"
    url: https://github.com/openshift/origin/pull/25236
  - title: "OpenShift origin pull request 31412: the years without it"
    url: https://github.com/openshift/origin/pull/31412

examples:
  - name: a minute into a shutdown
    expect: confirmed
    files:
      events.yaml: |
        kind: EventList
        items:
          - metadata: {name: e0, namespace: openshift-kube-apiserver}
            involvedObject: {kind: Pod, name: kube-apiserver-master-0}
            reason: ShutdownInitiated
            lastTimestamp: "2024-03-12T09:13:00Z"
          - metadata: {name: e1, namespace: openshift-kube-apiserver}
            involvedObject: {kind: Pod, name: kube-apiserver-master-0}
            reason: LateConnections
            lastTimestamp: "2024-03-12T09:14:00Z"
  - name: an orderly shutdown
    expect: nothing
    files:
      events.yaml: |
        kind: EventList
        items:
          - metadata: {name: e0, namespace: openshift-kube-apiserver}
            involvedObject: {kind: Pod, name: kube-apiserver-master-0}
            reason: ShutdownInitiated
            lastTimestamp: "2024-03-12T09:13:00Z"
          - metadata: {name: e1, namespace: openshift-kube-apiserver}
            involvedObject: {kind: Pod, name: kube-apiserver-master-0}
            reason: TerminationGracefulTerminationFinished
            lastTimestamp: "2024-03-12T09:14:12Z"
