#!/bin/sh
# with-mesa DRIVER PROGRAM [ARGUMENT...]: runs a program on a real driver of Debian unstable's Mesa:
# lavapipe, radv, turnip, nvk or asahi. All but the first run over a drm-shim, which stands in for
# the kernel and executes nothing. The loader and the validation layer are unstable's too.
#
# That Mesa needs its own C library, so the program is started through its loader. Children do not
# inherit this: start each through with-mesa too. GTALLY_TEST_BEFORE_SHIM names a library to
# preload in front of the shim. GTALLY_TEST_OTHER_RADV names a folder with another release's RADV,
# to run in place of unstable's.
set -eu
root=${GTALLY_TEST_NEW_MESA:?name the folder that setup/unpack-mesa.sh made}
libraries=$root/usr/lib/$(uname -m)-linux-gnu
case $1 in
lavapipe) manifest=lvp shim= ;;
radv) manifest=radeon shim=amdgpu ;;
turnip) manifest=freedreno shim=freedreno ;;
nvk) manifest=nouveau shim=nouveau ;;
asahi) manifest=asahi shim=asahi ;;
*) echo "with-mesa: there is no driver '$1'" >&2 && exit 2 ;;
esac
program=$(command -v "$2")
shift 2

unset VK_ICD_FILENAMES
export VK_DRIVER_FILES="$root/usr/share/vulkan/icd.d/${manifest}_icd.json"
export VK_ADD_LAYER_PATH="${VK_ADD_LAYER_PATH:+$VK_ADD_LAYER_PATH:}$root/usr/share/vulkan/explicit_layer.d"
export MESA_SHADER_CACHE_DISABLE=true NODEVICE_SELECT=1
other=${GTALLY_TEST_OTHER_RADV:+$GTALLY_TEST_OTHER_RADV/usr/lib/$(uname -m)-linux-gnu}
preloaded="${GTALLY_TEST_BEFORE_SHIM:-} ${shim:+$libraries/lib${shim}_noop_drm_shim.so}"
exec "$libraries"/ld-linux-*.so.? --library-path "$libraries${other:+:$other}" \
    --preload "$preloaded ${other:+$other/libvulkan_radeon.so}" "$program" "$@"
