id: scheduler-cache-corrupted
title: The scheduler's cache has a pod on the wrong node
area: scheduler
headline:
  confirmed: The scheduler[[ on {exit.node}]] exited, after a pod was bound to another node than the one that it had assumed
  likely: The scheduler[[ on {exit.node}]] exited, because its cache had a pod on the wrong node
  possible: The scheduler[[ on {exit.node}]] may have had a pod on the wrong node
mechanism: >
  The scheduler assumes that a pod is on the node that it chose, before the binding is stored. If the pod turns up on
  another node, older releases kept the wrong one in their cache. At the pod's next update the scheduler sees the mismatch
  and exits on purpose. A restart rebuilds the cache.

alerts:
  - {alertname: KubeSchedulerDown}
  - {alertname: KubePodCrashLooping, container: kube-scheduler}

signals:
  logs:
    - kind: scheduler.cache_corrupted
      literal: is corrupted and can badly affect scheduling
      regex: '^"?(?:Pod [^"]*\. )?[Ss]cheduler ?cache is corrupted'
    - kind: scheduler.assumed_elsewhere
      literal: [assumed to a different node than added to, added to a different node than it was assumed]

past_after: 24h

clauses:
  - id: exit
    title: The scheduler declared its cache corrupted
    part: failure
    signal: scheduler.cache_corrupted
    found: The scheduler[[ on {exit.node}]] declared its cache corrupted {exit.count|once|# times}.

  - id: assumed
    title: A pod had turned up on another node than the one assumed
    role: confirming
    part: cause
    signal: scheduler.assumed_elsewhere
    same: [node]
    within: {before: 10m}
    sources: ["log:kube-scheduler"]
    covered: 10s
    if_contradicted: likely
    found: A pod was bound to another node than the scheduler had assumed.
    not_found: The log shows no such pod, so how the cache went wrong is not known.
    collect:
      what: The log of the scheduler's previous run
      commands: ["@previous-control-plane-log kube-scheduler {exit.node|NODE}"]

actions:
  - text: Check that the scheduler came back, and that nothing else binds the same pods, such as a second scheduler of the same name.
  - when: later
    text: On 1.7 or 1.8, upgrade. Pull request 55262 corrects the cache.

sources:
  - title: "Kubernetes issue 50916: the report"
    url: https://github.com/kubernetes/kubernetes/issues/50916
  - title: "Kubernetes pull request 55262: the fix"
    url: https://github.com/kubernetes/kubernetes/pull/55262

examples:
  - name: the warning, then the exit
    expect: confirmed
    files:
      kube-scheduler.log: |
        W0312 09:14:00.000000       1 cache.go:228] Pod shop/web-1 assumed to a different node than added to.
        F0312 09:14:00.100000       1 cache.go:264] Schedulercache is corrupted and can badly affect scheduling decisions
  - name: the warning, which the scheduler survives
    expect: nothing
    files:
      kube-scheduler.log: |
        I0312 09:14:00.000000       1 cache.go:502] "Pod was added to a different node than it was assumed" pod="shop/web-1"
  - name: the exit in a structured log
    expect: likely
    files:
      kube-scheduler.log: |
        E0312 09:14:00.100000       1 cache.go:547] "scheduler cache is corrupted and can badly affect scheduling decisions"
  - name: the exit as one line with its cause
    expect: likely
    files:
      kube-scheduler.log: |
        E0312 09:14:00.100000       1 cache.go:547] "Pod updated on a different node than previously added to. Scheduler cache is corrupted and can badly affect scheduling decisions" pod="shop/web-1"
