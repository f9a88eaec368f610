id: endpoints-stop-updating
title: A Service's Endpoints stop following its pods
area: controller-manager
headline: The endpoints controller stopped updating {stale.service}, taking its cache for out of date
mechanism: >
  The controller remembers the version of each Endpoints object that it replaced, and waits until its cache has moved past
  it. If an update changed nothing, as when a list of over 1,000 addresses is cut to the same ones, the version never
  moves, and the object is never updated again. EndpointSlices stay right, so only clients of Endpoints are misled.

signals:
  logs:
    - kind: endpoints.stale_cache
      literal: endpoints informer cache is out of date
      regex: '^"?(?:Error syncing|Dropping service).*resource version (?P<version>\d+) already processed for endpoints (?P<service>[\w.-]+/[\w.-]+)'

subject: [service, version]
# The controller gives up after its retries, and is silent until a pod changes again.
past_after: 6h

clauses:
  - id: stale
    title: One version was called out of date for 30 seconds or more
    part: failure
    signal: endpoints.stale_cache
    at_least: 5
    lasts: 30s
    found: The controller put off {stale.service} {stale.count} times over {stale.duration}, always at version {stale.version}.
    collect:
      what: The log of the controller manager that holds the lease
      commands: ["kubectl -n kube-system logs kube-controller-manager-{stale.node|NODE} --timestamps > kube-controller-manager.log"]

actions:
  - text: Change the Endpoints object in any way, such as by an annotation, so that its version moves on.
  - when: later
    text: Upgrade to the latest patch of your release. Pull request 127417 has the fix.

sources:
  - title: "Kubernetes issue 126578: the report"
    url: https://github.com/kubernetes/kubernetes/issues/126578
  - title: "Kubernetes pull request 127417: the fix"
    url: https://github.com/kubernetes/kubernetes/pull/127417

examples:
  - name: one version through all the retries
    expect: confirmed
    files:
      kube-controller-manager.log: |
        I0312 09:14:00.000000       1 endpoints_controller.go:348] "Error syncing endpoints, retrying" service="shop/web" err="endpoints informer cache is out of date, resource version 8812 already processed for endpoints shop/web"
        I0312 09:14:05.000000       1 endpoints_controller.go:348] "Error syncing endpoints, retrying" service="shop/web" err="endpoints informer cache is out of date, resource version 8812 already processed for endpoints shop/web"
        I0312 09:14:10.000000       1 endpoints_controller.go:348] "Error syncing endpoints, retrying" service="shop/web" err="endpoints informer cache is out of date, resource version 8812 already processed for endpoints shop/web"
        I0312 09:14:20.000000       1 endpoints_controller.go:348] "Error syncing endpoints, retrying" service="shop/web" err="endpoints informer cache is out of date, resource version 8812 already processed for endpoints shop/web"
        I0312 09:14:41.000000       1 endpoints_controller.go:348] "Error syncing endpoints, retrying" service="shop/web" err="endpoints informer cache is out of date, resource version 8812 already processed for endpoints shop/web"
  - name: a cache that is a few seconds behind
    expect: nothing
    files:
      kube-controller-manager.log: |
        I0312 09:14:00.000000       1 endpoints_controller.go:348] "Error syncing endpoints, retrying" service="shop/web" err="endpoints informer cache is out of date, resource version 8812 already processed for endpoints shop/web"
        I0312 09:14:01.000000       1 endpoints_controller.go:348] "Error syncing endpoints, retrying" service="shop/web" err="endpoints informer cache is out of date, resource version 8812 already processed for endpoints shop/web"
        I0312 09:14:02.000000       1 endpoints_controller.go:348] "Error syncing endpoints, retrying" service="shop/web" err="endpoints informer cache is out of date, resource version 8812 already processed for endpoints shop/web"
        I0312 09:14:03.000000       1 endpoints_controller.go:348] "Error syncing endpoints, retrying" service="shop/web" err="endpoints informer cache is out of date, resource version 8812 already processed for endpoints shop/web"
        I0312 09:14:04.000000       1 endpoints_controller.go:348] "Error syncing endpoints, retrying" service="shop/web" err="endpoints informer cache is out of date, resource version 8812 already processed for endpoints shop/web"
