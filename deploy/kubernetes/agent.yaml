# 'tarn agent kubernetes' in the cluster that it serves, after agent-rights.yaml. Put in your own image and options.
# See docs/reference/kubernetes.md.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: tarn-agent
  namespace: tarn-agent
spec:
  # Never more: a second agent would offer every node again.
  replicas: 1
  serviceName: tarn-agent
  selector:
    matchLabels: {app.kubernetes.io/name: tarn-agent}
  template:
    metadata:
      labels: {app.kubernetes.io/name: tarn-agent}
    spec:
      serviceAccountName: tarn-agent
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: agent
          image: registry.example.com/tarn/command:0.1.0-SNAPSHOT
          args:
            - agent
            - kubernetes
            - --address=https://tarn.example.com
            - --in-cluster
            - --join-token-file=/etc/tarn/join-token
            # Inside the volume, since the agent must own the folder.
            - --state-dir=/state/agent
          env:
            - name: TARN_PIN
              valueFrom: {secretKeyRef: {name: tarn-agent, key: pin, optional: true}}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          resources:
            requests: {cpu: 100m, memory: 256Mi}
            limits: {memory: 1Gi}
          volumeMounts:
            - {name: state, mountPath: /state}
            - {name: join-token, mountPath: /etc/tarn, readOnly: true}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: join-token, secret: {secretName: tarn-agent}}
        - {name: tmp, emptyDir: {}}
  volumeClaimTemplates:
    - metadata: {name: state}
      spec:
        accessModes: [ReadWriteOnce]
        resources: {requests: {storage: 20Gi}}
