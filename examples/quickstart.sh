#!/usr/bin/env bash
# Installs what is missing, builds gputally, and prints what each shader of an ffmpeg filter chain
# costs. It needs no GPU and no display. Arguments go to `gputally stat`: try --by event.
set -euo pipefail
# shellcheck source=setup/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/../setup/common.sh"

install_packages build quickstart
build -DGTALLY_BUILD_TESTS=OFF

echo "Measuring a blur and a flip of 10 frames in ffmpeg..." >&2
"$build_dir/bin/gputally" stat "$@" -- \
    ffmpeg -nostdin -v error -init_hw_device vulkan=vk:0 -filter_hw_device vk \
    -f lavfi -i testsrc2=s=320x240:r=10:d=1 \
    -vf format=yuv420p,hwupload,avgblur_vulkan,hflip_vulkan,hwdownload,format=yuv420p -f null -

printf '\nTo measure your own program: %q stat -- PROGRAM [ARGUMENT...]\n' \
    "$build_dir/bin/gputally" >&2
