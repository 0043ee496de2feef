# Copy to .github/workflows/. It spreads the passes of many counters over four runners, which must
# have the same model of GPU, the same driver, and gputally's package.
name: GPU counters
on: workflow_dispatch
permissions:
  contents: read

jobs:
  record:
    runs-on: self-hosted
    strategy:
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - run: cmake -B build && cmake --build build
      # A run file would otherwise have the shaders' SPIR-V, for anyone who can read the artifacts.
      - run: >
          gputally record -c all --no-shaders --shard ${{ matrix.shard }}/${{ strategy.job-total }}
          -o shard-${{ matrix.shard }}.gtally -- build/game --benchmark
      - uses: actions/upload-artifact@v4
        with:
          name: shard-${{ matrix.shard }}
          path: shard-${{ matrix.shard }}.gtally
          retention-days: 1

  merge:
    needs: record
    runs-on: self-hosted
    steps:
      - run: rm -rf shards
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          path: shards
          merge-multiple: true
      - run: |
          gputally merge shards/*.gtally -o run.gtally
          gputally report run.gtally --format html -o run.html
      - uses: actions/upload-artifact@v4
        with:
          name: run
          path: |
            run.gtally
            run.html
