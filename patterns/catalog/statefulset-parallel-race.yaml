id: statefulset-parallel-race
title: StatefulSet controller race on a parallel scale-up
area: controller-manager
headline: "{crash.component|The controller manager}[[ on {crash.node}]] died {crash.count|once|# times} of a race between a parallel StatefulSet's workers"
mechanism: >
  With podManagementPolicy Parallel, the controller creates a StatefulSet's pods from several goroutines. If a volume claim
  template has labels, each of them writes to that one map, and Go ends the process. The next leader takes up the same
  scale-up, and can die the same way.

alerts:
  - {alertname: KubeControllerManagerDown}
  - {alertname: KubePodCrashLooping, container: kube-controller-manager}

subject: [component, node]
past_after: 24h

clauses:
  - id: crash
    title: The crashing goroutine was labelling a StatefulSet's volume claims
    part: failure
    signal: go.crash
    where:
      message: {matches: concurrent map writes}
      function: statefulset.getPersistentVolumeClaims
      frames: {matches: '\.getPersistentVolumeClaims$'}
    found: '{crash.component|The controller manager}[[ on {crash.node}]] crashed with "{crash.message}", in {crash.function}.'
    collect:
      what: The log of the controller manager's previous run
      commands: ["@previous-control-plane-log kube-controller-manager {crash.node|NODE}"]

actions:
  - text: Find the parallel StatefulSet that is growing, and scale it up one replica at a time.
    command: kubectl get statefulsets -A -o custom-columns=NAMESPACE:.metadata.namespace,NAME:.metadata.name,POLICY:.spec.podManagementPolicy
  - when: later
    text: Upgrade to the latest patch of your release. Pull request 121142 has the fix, and was picked to earlier branches.

sources:
  - title: "Kubernetes issue 121053: the crash"
    url: https://github.com/kubernetes/kubernetes/issues/121053
  - title: "Kubernetes pull request 121142: the fix"
    url: https://github.com/kubernetes/kubernetes/pull/121142

examples:
  - name: two workers write the labels
    expect: confirmed
    files:
      kube-controller-manager.log: |
        fatal error: concurrent map writes

        goroutine 301 [running]:
        k8s.io/kubernetes/pkg/controller/statefulset.getPersistentVolumeClaims(0xc000a1, 0x0?)
        k8s.io/kubernetes/pkg/controller/statefulset.slowStartBatch.func1(0x5?)
  - name: the older race in the same controller
    expect: nothing
    files:
      kube-controller-manager.log: |
        fatal error: concurrent map read and map write

        goroutine 301 [running]:
        k8s.io/kubernetes/pkg/controller/statefulset.isRunningAndReady(0xc000a1, 0x0)
