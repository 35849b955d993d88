# One night in four shards: a rip, an Indexed Job that shares its model, and a merge. Run the Jobs in turn:
#
#   kubectl delete -f kubernetes.yaml --ignore-not-found
#   for stage in rip shard; do
#     kubectl create -f kubernetes.yaml -l stage=$stage && kubectl wait --for=condition=complete --timeout=2h job/restring-$stage
#   done
#   kubectl create -f kubernetes.yaml -l stage=merge
#
# The image is your own: Restring's, with the build under test added. The claim `restring-suite` is ReadWriteMany,
# and holds restring.toml, the scripts and restring-out/, which is the baseline from night to night.
# A pod cannot make the namespaces of a second sandbox inside it, hence --no-sandbox.
apiVersion: v1
kind: List
items:
  - apiVersion: batch/v1
    kind: Job
    metadata: { name: restring-rip, labels: { stage: rip } }
    spec:
      backoffLimit: 1
      template:
        spec:
          <<: &pod
            restartPolicy: Never
            automountServiceAccountToken: false
            securityContext: { runAsNonRoot: true, fsGroup: 1000 }
            volumes:
              - { name: suite, persistentVolumeClaim: { claimName: restring-suite } }
          containers:
            - <<: &container
                name: restring
                image: registry.example.com/myapp-tests:nightly
                imagePullPolicy: Always
                command: [sh, -c]
                resources: { requests: { cpu: "2", memory: 2Gi } }
                volumeMounts:
                  - { name: suite, mountPath: /suite }
              args:
                - |
                  rm -rf tonight
                  restring rip --no-sandbox --jobs 2 --out tonight/rip || test -e tonight/rip/model.json

  - apiVersion: batch/v1
    kind: Job
    metadata: { name: restring-shard, labels: { stage: shard } }
    spec:
      completionMode: Indexed
      completions: 4
      parallelism: 4
      backoffLimit: 4
      template:
        spec:
          <<: *pod
          containers:
            - <<: *container
              # The merge judges the night, so a shard succeeds if it has results. Shards count from 1.
              args:
                - |
                  shard=`expr "$JOB_COMPLETION_INDEX" + 1`
                  [ ! -e restring-out/result.json ] || set -- --baseline restring-out
                  restring run --no-sandbox --jobs 2 --model tonight/rip/model.json --shard "$shard/4" \
                    --out "tonight/shard-$shard" "$@" || test -e "tonight/shard-$shard/result.json"

  - apiVersion: batch/v1
    kind: Job
    metadata: { name: restring-merge, labels: { stage: merge } }
    spec:
      backoffLimit: 0
      template:
        spec:
          <<: *pod
          containers:
            - <<: *container
              args: ["restring merge --out restring-out tonight/shard-*"]
