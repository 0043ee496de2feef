#!/bin/sh
# Runs ffmpeg's Vulkan filters, libplacebo and glmark2 once each, for the shaders that they make.
# glmark2 needs a display.
set -eu

# Only the SPIR-V matters, and lavapipe's optimizer would take most of the time.
export GALLIVM_PERF=nopt

filter() {
    ffmpeg -nostdin -v error -init_hw_device vulkan=vk:0 -filter_hw_device vk \
        -f lavfi -i testsrc2=s=64x64:r=1:d=1 \
        -vf "format=yuv420p,hwupload,$1,hwdownload,format=yuv420p" -f null -
}

# On lavapipe 26.2 this one crashes ffmpeg 9, even unmeasured.
if (export GPUTALLY_DISABLE=1 && filter chromaber_vulkan) 2>/dev/null; then
    filter chromaber_vulkan
fi

for filters in \
    avgblur_vulkan,gblur_vulkan,hflip_vulkan,vflip_vulkan,flip_vulkan,transpose_vulkan,scale_vulkan=w=96:h=96 \
    libplacebo=w=96:h=96:upscaler=ewa_lanczos:deband=1 \
    libplacebo=w=48:h=48:downscaler=mitchell:color_trc=smpte2084:color_primaries=bt2020 \
    libplacebo=w=80:h=80:upscaler=bicubic:color_trc=linear \
    libplacebo=w=40:h=40:downscaler=gaussian:gamma=1.2:dithering=ordered_fixed; do
    filter "$filters"
done

set --
for scene in build texture effect2d ideas jellyfish shadow buffer terrain \
    shading:shading=phong shading:shading=phong:num-lights=2 shading:shading=phong:num-lights=4 \
    shading:shading=cel shading:shading=blinn-phong-inf \
    bump:bump-render=normals bump:bump-render=normals-tangent bump:bump-render=height \
    bump:bump-render=off pulsar pulsar:light=true:texture=true \
    desktop:effect=blur desktop:effect=blur:separable=false \
    conditionals:fragment-steps=5 conditionals:vertex-steps=5 \
    function:fragment-steps=5 function:fragment-complexity=medium function:vertex-steps=5 \
    loop:vertex-steps=5:vertex-uniform=true loop:fragment-steps=5:fragment-uniform=true; do
    set -- "$@" -b "$scene:nframes=1"
done
MESA_LOADER_DRIVER_OVERRIDE=zink LIBGL_ALWAYS_SOFTWARE=1 GALLIUM_DRIVER=zink glmark2 -s 64x64 "$@" >/dev/null
