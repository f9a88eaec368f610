id: service-ip-repair-race
title: kube-apiserver repairs Service IPs before admission is ready
area: kube-apiserver
headline:
  confirmed: kube-apiserver[[ on {exit.node}]] could not start, because its own admission refused the Service IP repair
  likely: kube-apiserver[[ on {exit.node}]] could not start, probably because its own admission refused the Service IP repair
  possible: kube-apiserver[[ on {exit.node}]] could not start, because its first check of Service IPs did not finish
mechanism: >
  From 1.33 a starting API server creates an IPAddress object for each Service that lacks one. With very many namespaces,
  admission is still filling its caches and refuses the write. The repair does not try again, so its start-up hook fails
  and the server exits. An etcd that does not answer fails the same hook.

alerts:
  - {alertname: KubePodCrashLooping, container: kube-apiserver}

signals:
  logs:
    - kind: repair.hook_failed
      literal: unable to perform initial IP and Port allocation check
      regex: '^PostStartHook "start-service-ip-repair-controllers" failed'
    - kind: repair.refused
      literal: "is forbidden: not yet ready to handle request"
      regex: 'ipaddresses\.networking\.k8s\.io'

past_after: 1h

clauses:
  - id: exit
    title: The server exited because the Service IP repair did not finish
    part: failure
    signal: repair.hook_failed
    found: kube-apiserver[[ on {exit.node}]] exited {exit.count|once|# times} when the hook start-service-ip-repair-controllers failed.

  - id: refused
    title: Admission had refused to create an IPAddress
    part: cause
    signal: repair.refused
    same: [node]
    within: {before: 90s}
    sources: ["log:kube-apiserver"]
    covered: 55s
    found: Admission refused an IPAddress as "not yet ready to handle request".
    not_found: Admission refused no IPAddress, so the hook failed for another reason. Check that etcd answers.
    collect:
      what: The log of that server's previous run, from its start
      commands: ["@previous-control-plane-log kube-apiserver {exit.node|NODE}"]

actions:
  - text: Stop the upgrade, and keep the API servers of the earlier release running.
  - when: later
    text: Upgrade to a patch release whose notes name pull request 137147, or 137677 for 1.33.

sources:
  - title: "Kubernetes issue 136288: the report"
    url: https://github.com/kubernetes/kubernetes/issues/136288
  - title: "Kubernetes pull request 137677: the fix for 1.33"
    url: https://github.com/kubernetes/kubernetes/pull/137677

examples:
  - name: refused, then the exit
    expect: confirmed
    files:
      kube-apiserver.log: |
        E0312 09:13:20.000000       1 repairip.go:235] "Unhandled Error" err="ipaddresses.networking.k8s.io \"192.0.2.80\" is forbidden: not yet ready to handle request" logger="UnhandledError"
        F0312 09:14:10.000000       1 hooks.go:204] PostStartHook "start-service-ip-repair-controllers" failed: unable to perform initial IP and Port allocation check
  - name: the same hook fails for lack of etcd
    expect: ruled_out
    files:
      kube-apiserver.log: |
        I0312 09:13:10.000000       1 secure_serving.go:211] Serving securely on [::]:6443
        F0312 09:14:10.000000       1 hooks.go:204] PostStartHook "start-service-ip-repair-controllers" failed: unable to perform initial IP and Port allocation check
