# The namespace for jobs' pods, and the service account and all the rights of 'tarn agent kubernetes'.
# See docs/reference/kubernetes.md.
apiVersion: v1
kind: Namespace
metadata:
  name: tarn-jobs
  labels:
    pod-security.kubernetes.io/enforce: restricted
---
# Nothing reaches a job's pod, other jobs included.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: no-ingress
  namespace: tarn-jobs
spec:
  podSelector: {}
  policyTypes: [Ingress]
---
# The agent's account is kept out of the namespace in which it may make pods.
apiVersion: v1
kind: Namespace
metadata:
  name: tarn-agent
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: tarn-agent
  namespace: tarn-agent
---
# Pods of every namespace, since their requests come off what a node offers.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: tarn-agent
rules:
  - apiGroups: [""]
    resources: [nodes, pods]
    verbs: [list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: tarn-agent
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: tarn-agent
subjects:
  - kind: ServiceAccount
    name: tarn-agent
    namespace: tarn-agent
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: tarn-agent
  namespace: tarn-jobs
rules:
  - apiGroups: [""]
    resources: [pods]
    verbs: [create, get, delete]
  - apiGroups: [""]
    resources: [pods/log]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: tarn-agent
  namespace: tarn-jobs
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: tarn-agent
subjects:
  - kind: ServiceAccount
    name: tarn-agent
    namespace: tarn-agent
