#!/bin/sh
# with-radv PROGRAM [ARGUMENT...]: runs a program on the real RADV over the stand-in GPU
# (tests/stand_in) and Mesa's drm-shim, as the chip that AMDGPU_GPU_ID names.
# Children do not inherit this: start each through with-radv too.
set -eu
here=$(dirname "$0")
export AMDGPU_GPU_ID="${AMDGPU_GPU_ID:-navi21}" GTALLY_TEST_BEFORE_SHIM="$here/stand-in-gpu.so"
exec "$here/with-mesa" radv "$@"
