# A nightly job in four shards. Save it as .github/workflows/restring.yml, in the repository of restring.toml.
# The image is your own: Restring's, with the build under test added.
name: Restring

on:
  schedule:
    - cron: "0 2 * * *"
  workflow_dispatch:

concurrency: restring
permissions:
  contents: read

jobs:
  rip:
    runs-on: ubuntu-latest
    container: &image
      image: registry.example.com/myapp-tests:nightly
      options: --user 1001 # The runner's own user, who owns the workspace.
    steps:
      - uses: actions/checkout@v4
      # A job's container cannot make the namespaces of a second sandbox inside it.
      - run: restring rip --no-sandbox --out rip || test -e rip/model.json
      - uses: actions/upload-artifact@v4
        with: { name: rip, path: rip/model.json }

  shard:
    needs: rip
    runs-on: ubuntu-latest
    container: *image
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with: { name: rip, path: rip }
      - &last-night
        uses: actions/cache/restore@v4
        with: { path: restring-out, key: "restring-${{ github.run_id }}", restore-keys: restring- }
      # The merge judges the night, so a shard succeeds if it has results.
      - run: |
          [ ! -e restring-out/result.json ] || set -- --baseline restring-out
          restring run --no-sandbox --model rip/model.json --shard ${{ matrix.shard }}/${{ strategy.job-total }} \
            --out shard "$@" || test -e shard/result.json
      - uses: actions/upload-artifact@v4
        with: { name: "shard-${{ matrix.shard }}", path: shard }

  merge:
    needs: shard
    runs-on: ubuntu-latest
    container: *image
    steps:
      - uses: actions/checkout@v4
      - *last-night
      - uses: actions/download-artifact@v4
        with: { pattern: shard-*, path: shards }
      - run: restring merge --out restring-out shards/*
      - if: ${{ !cancelled() }}
        run: cat restring-out/summary.md >>"$GITHUB_STEP_SUMMARY"
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with: { name: report, path: restring-out }
      - if: ${{ !cancelled() }}
        uses: actions/cache/save@v4
        with: { path: restring-out, key: "restring-${{ github.run_id }}" }
