#!/bin/sh
# with-radv PROGRAM [ARGUMENT...]: runs a program on the real RADV over the stand-in GPU
# (tests/stand_in) and Mesa's drm-shim, as the chip that AMDGPU_GPU_ID names.
#
# That Mesa needs its own C library, so the program is started through its loader. Children do not
# inherit this: start each through with-radv too.
set -eu
root=${GTALLY_TEST_NEW_MESA:?name the folder that setup/unpack-mesa.sh made}
libraries=$root/usr/lib/$(uname -m)-linux-gnu
program=$(command -v "$1")
shift

unset VK_ICD_FILENAMES
export VK_DRIVER_FILES="$root/usr/share/vulkan/icd.d/radeon_icd.json"
export AMDGPU_GPU_ID="${AMDGPU_GPU_ID:-navi21}" MESA_SHADER_CACHE_DISABLE=true NODEVICE_SELECT=1
exec "$libraries"/ld-linux-*.so.? --library-path "$libraries" \
    --preload "$(dirname "$0")/stand-in-gpu.so $libraries/libamdgpu_noop_drm_shim.so" \
    "$program" "$@"
