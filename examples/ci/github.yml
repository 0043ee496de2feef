# Copy to .github/workflows/. It fails a pull request that adds GPU work, on a runner with no GPU.
# It assumes gputally as a submodule at third_party/gputally, and a program that CMake builds.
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
    defaults:
      run:
        shell: bash
    steps:
      - name: Install git, and a driver that needs no GPU
        run: apt-get update && apt-get install -y git mesa-vulkan-drivers
      - name: Check out the pull request, merged into its base
        uses: actions/checkout@v4
        with:
          path: new
          submodules: true
      - name: Check out the base
        uses: actions/checkout@v4
        with:
          path: base
          submodules: true
          ref: ${{ github.event.pull_request.base.sha }}
      - name: Install gputally
        working-directory: new/third_party/gputally
        run: |
          grep -v '^#' setup/packages/build.txt | xargs apt-get install -y
          cmake -B build -G Ninja && cmake --build build && cmake --install build

      # On a runner with a GPU, put `--repeat 5` in place of `-s work`, and drop `--limits counts`.
      - name: Build and record both
        run: |
          for side in base new; do (
            cd "$side"
            cmake -B build -G Ninja
            cmake --build build
            gputally record -s work -o "../$side.gtally" -- sh -c "$PROGRAM"
          ) done
      - name: Check
        run: |
          gputally diff base.gtally new.gtally --format html -o gpu-diff.html
          gputally check base.gtally new.gtally --limits counts \
            --markdown "$GITHUB_STEP_SUMMARY" --junit gpu-check.xml
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: gpu-check
          path: |
            *.gtally
            gpu-check.xml
            gpu-diff.html
