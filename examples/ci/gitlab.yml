# Add to .gitlab-ci.yml. It fails a merge request that adds GPU work, on a runner with no GPU.
# It assumes a program that CMake builds. On a runner with a GPU, the same command compares times.
gpu-check:
  image: debian:12
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    PROGRAM: build/game --benchmark
    # Where you keep the package that `cpack` made (docs/installing.md), and its sha256sum.
    GPUTALLY_URL: https://example.com/gputally_0.1.0_amd64.deb
    GPUTALLY_SHA256: replace-with-its-checksum
    GIT_DEPTH: "0"
  before_script:
    - apt-get update
    - apt-get install -y build-essential cmake curl git mesa-vulkan-drivers
    - curl --fail --location --output /tmp/gputally.deb "$GPUTALLY_URL"
    - echo "$GPUTALLY_SHA256  /tmp/gputally.deb" | sha256sum --check
    - apt-get install -y /tmp/gputally.deb
  script:
    - git worktree add --force --detach /tmp/base "$CI_MERGE_REQUEST_DIFF_BASE_SHA"
    - |
      for side in /tmp/base .; do
        cmake -S "$side" -B "$side/build"
        cmake --build "$side/build" --parallel "$(nproc)"
      done
    # It exits with 1 for a regression and 3 if it cannot decide. Either fails the job.
    - gputally compare "cd /tmp/base && $PROGRAM" "$PROGRAM" --junit gpu-check.xml --html gpu-check.html
  # These have figures, and the names of labels and pipelines. They have no shaders.
  artifacts:
    when: always
    expose_as: GPU comparison
    paths:
      - gpu-check.html
    reports:
      junit: gpu-check.xml
