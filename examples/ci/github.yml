# Copy to .github/workflows/. It fails a pull request that adds GPU work, on a runner with no GPU.
# It assumes a program that CMake builds. On a runner with a GPU, the same command compares times.
name: GPU check
on: pull_request
permissions:
  contents: read

jobs:
  gpu-check:
    runs-on: ubuntu-latest
    container: debian:12
    env:
      PROGRAM: build/game --benchmark
      # Where you keep the package that `cpack` made (docs/installing.md), and its sha256sum.
      GPUTALLY_URL: https://example.com/gputally_0.1.0_amd64.deb
      GPUTALLY_SHA256: replace-with-its-checksum
    defaults:
      run:
        shell: bash
    steps:
      - name: Install the build's tools, a driver that needs no GPU, and gputally
        run: |
          apt-get update
          apt-get install -y build-essential cmake curl git mesa-vulkan-drivers
          curl --fail --location --output /tmp/gputally.deb "$GPUTALLY_URL"
          echo "$GPUTALLY_SHA256  /tmp/gputally.deb" | sha256sum --check
          apt-get install -y /tmp/gputally.deb
      - name: Check out the pull request, merged into its base
        uses: actions/checkout@v4
        with:
          path: new
          persist-credentials: false
      - name: Check out the base
        uses: actions/checkout@v4
        with:
          path: base
          persist-credentials: false
          ref: ${{ github.event.pull_request.base.sha }}
      - name: Build both
        run: |
          for side in base new; do
            cmake -S "$side" -B "$side/build"
            cmake --build "$side/build" --parallel "$(nproc)"
          done
      # It exits with 1 for a regression and 3 if it cannot decide. Either fails the job.
      - name: Compare
        run: >
          gputally compare "cd base && $PROGRAM" "cd new && $PROGRAM"
          --markdown "$GITHUB_STEP_SUMMARY" --junit gpu-check.xml --html gpu-check.html
      # These have figures, and the names of labels and pipelines. They have no shaders.
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: gpu-check
          path: |
            gpu-check.xml
            gpu-check.html
