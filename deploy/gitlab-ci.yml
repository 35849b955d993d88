# A nightly job in four shards. Save it as .gitlab-ci.yml, beside restring.toml, and give it a pipeline schedule.
# The image is your own: Restring's, with the build under test added. The cache must be shared between runners.
stages: [rip, shard, merge]

default:
  image: registry.example.com/myapp-tests:nightly

workflow:
  rules:
    - if: $CI_PIPELINE_SOURCE == "schedule" || $CI_PIPELINE_SOURCE == "web"

rip:
  stage: rip
  # A job's container cannot make the namespaces of a second sandbox inside it.
  script:
    - restring rip --no-sandbox --out rip || test -e rip/model.json
  artifacts:
    paths: [rip/model.json]

shard:
  stage: shard
  parallel: 4
  cache: { key: restring, paths: [restring-out], policy: pull }
  # The merge judges the night, so a shard succeeds if it has results.
  script:
    - out=shards/$CI_NODE_INDEX
    - if [ -e restring-out/result.json ]; then baseline=--baseline=restring-out; fi
    - >
      restring run --no-sandbox --model rip/model.json --shard "$CI_NODE_INDEX/$CI_NODE_TOTAL" --out "$out" $baseline
      || test -e "$out/result.json"
  artifacts:
    paths: [shards]

merge:
  stage: merge
  cache: { key: restring, paths: [restring-out], when: always }
  script:
    - restring merge --out restring-out shards/*
  # Exit code 4 says that a person must decide, which GitLab then shows as a warning.
  allow_failure:
    exit_codes: 4
  artifacts:
    when: always
    paths: [restring-out]
    reports:
      junit: restring-out/junit.xml
