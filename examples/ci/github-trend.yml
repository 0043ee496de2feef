# Copy to .github/workflows/. It records each commit of main on a runner of your own, which has a
# GPU and gputally's package, and reports where the figures stepped or crept. The runs stay there.
name: GPU trend
on:
  push:
    branches: [main]
permissions:
  contents: read

jobs:
  gpu-trend:
    runs-on: self-hosted
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - run: cmake -B build && cmake --build build
      - name: Record this commit, and search the history
        run: |
          history=$HOME/gpu-history
          mkdir -p "$history"
          # The number puts the runs in order, and the hash names the commit.
          gputally record --repeat 3 --no-shaders \
            -o "$history/$GITHUB_RUN_NUMBER-${GITHUB_SHA:0:8}.gtally" -- build/game --benchmark
          runs=("$history"/*.gtally)
          if [ "${#runs[@]}" -gt 1 ]; then
            gputally trend --order name "$history" --format markdown >>"$GITHUB_STEP_SUMMARY"
            gputally trend --order name "$history" --format html -o gpu-trend.html
          fi
      # It has figures, and the names of labels and pipelines. It has no shaders.
      - uses: actions/upload-artifact@v4
        with:
          name: gpu-trend
          path: gpu-trend.html
          if-no-files-found: ignore
