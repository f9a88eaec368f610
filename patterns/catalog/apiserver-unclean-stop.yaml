id: apiserver-unclean-stop
title: kube-apiserver stops without its graceful shutdown
area: kube-apiserver
headline: "{stop.object} was stopped without its graceful shutdown"
mechanism: >
  On OpenShift, a wrapper around kube-apiserver notices at its next start that the last run never finished shutting down.
  The process was killed, or its node lost power, so requests in flight were cut off and load balancers had no warning.
  The event does not say what killed it.

signals:
  events:
    - {kind: shutdown.unclean, reason: NonGracefulTermination}

one_off: true

clauses:
  - id: stop
    title: The next run reported that the last one had not ended gracefully
    part: failure
    signal: shutdown.unclean
    found: "{stop.object} reported an unclean end of its previous run."
    collect:
      what: That node's journal from before the event
      commands: ["oc adm node-logs {stop.node|NODE} --since -2h > journal.log"]

consequences:
  - {pattern: leases-lost, within: {before: 3m, after: 2m}}

actions:
  - text: Look in the node's journal for a reboot, a kill for lack of memory, or a restart of the container runtime.
    command: oc adm node-logs {stop.node|NODE} --since -2h

sources:
  - title: "OpenShift origin pull request 25236: what the event means"
    url: https://github.com/openshift/origin/pull/25236

examples:
  - name: the event
    expect: confirmed
    files:
      events.yaml: |
        kind: EventList
        items:
          - metadata: {name: e0, namespace: openshift-kube-apiserver}
            involvedObject: {kind: Pod, name: kube-apiserver-master-0}
            reason: NonGracefulTermination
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
