# Add to .gitlab-ci.yml. It fails a merge request that adds GPU work, on a runner with no GPU.
# It assumes gputally as a submodule at third_party/gputally, and a program that CMake builds.
gpu-check:
  image: debian:12
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    PROGRAM: build/game --benchmark
    GIT_DEPTH: "0"
    GIT_SUBMODULE_STRATEGY: recursive
  before_script:
    - apt-get update && apt-get install -y git mesa-vulkan-drivers
    - grep -v '^#' third_party/gputally/setup/packages/build.txt | xargs apt-get install -y
    - cmake -S third_party/gputally -B gputally-build -G Ninja
    - cmake --build gputally-build && cmake --install gputally-build
  script:
    # On a runner with a GPU, put `--repeat 5` in place of `-s work`, and drop `--limits counts`.
    - |
      record() {
        git checkout --quiet --recurse-submodules "$2"
        cmake -B build -G Ninja
        cmake --build build
        gputally record -s work -o "$1.gtally" -- sh -c "$PROGRAM"
      }
    - record base "$CI_MERGE_REQUEST_DIFF_BASE_SHA"
    - record new "$CI_COMMIT_SHA"
    - gputally diff base.gtally new.gtally --format html -o gpu-diff.html
    - gputally check base.gtally new.gtally --limits counts --junit gpu-check.xml
  artifacts:
    when: always
    expose_as: GPU comparison
    paths:
      - gpu-diff.html
    reports:
      junit: gpu-check.xml
