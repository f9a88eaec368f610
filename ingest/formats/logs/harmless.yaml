# Messages that look like faults and are not. Each needs a source in which a maintainer says so.

- wording: 'invalid capacity 0 on '
  text: The kubelet reports this once as it starts, before it has measured its disks.
  source: {title: "k0s issue 897", url: "https://github.com/k0sproject/k0s/issues/897"}

- wording: '127\.0\.0\.1:1025[12]/healthz.*connection refused'
  text: Component statuses are deprecated, and probe insecure ports that kubeadm switches off.
  source: {title: "Kubernetes issue 96101", url: "https://github.com/kubernetes/kubernetes/issues/96101"}

- wording: 'watch chan error: etcdserver: mvcc: required revision has been compacted'
  text: A watch fell behind a compaction, and starts again by itself.
  source: {title: "etcd issue 10450", url: "https://github.com/etcd-io/etcd/issues/10450"}

- wording: 'Nameserver limits (?:were )?exceeded'
  text: The node lists more than three name servers, and pods use the first three.
  source: {title: "hcloud-cloud-controller-manager issue 533", url: "https://github.com/hetznercloud/hcloud-cloud-controller-manager/issues/533"}

- wording: 'No files matching import glob pattern'
  text: CoreDNS found no custom configuration, and needs none.
  source: {title: "k3s issue 4919", url: "https://github.com/k3s-io/k3s/issues/4919"}

- wording: 'User \\?"system:k3s-controller\\?" cannot get resource \\?"nodes'
  text: k3s retries this while it starts, until it has applied its own roles.
  source: {title: "k3s issue 9574", url: "https://github.com/k3s-io/k3s/issues/9574"}

- wording: 'http2Server\.HandleStreams failed to read frame: .*connection reset by peer'
  text: A client of etcd closed its connection abruptly. gRPC logs this, and etcd works on.
  source: {title: "etcd issue 9165", url: "https://github.com/etcd-io/etcd/issues/9165"}

- wording: 'too old resource version: \d+ \(\d+\)'
  text: A watch expired, and its client lists again by itself.
  source: {title: "Kubernetes issue 22024", url: "https://github.com/kubernetes/kubernetes/issues/22024"}

- wording: 'Neither --kubeconfig nor --master was specified'
  text: A program in a pod says that it uses its service account, as it should.
  source: {title: "ingress-nginx issue 8962", url: "https://github.com/kubernetes/ingress-nginx/issues/8962"}

- wording: 'Unable to read (?:config|manifest) path.{1,100}path does not exist, ignoring'
  text: The node has no folder of static pods, and a worker needs none. A control-plane node does.
  source: {title: "aws-quickstart issue 117", url: "https://github.com/heptio/aws-quickstart/issues/117"}
