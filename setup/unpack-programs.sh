#!/usr/bin/env bash
# unpack-programs.sh FOLDER: puts there what tests/programs/current runs: Debian unstable's programs,
# lavapipe and validation layer, Dawn from npm, and a program built against DXVK. It needs npm and
# g++, fetches 450 MB and takes 1.7 GB.
set -euo pipefail

folder=$(realpath -m "${1:?usage: unpack-programs.sh FOLDER}")
setup_dir=$(dirname "$(realpath "${BASH_SOURCE[0]}")")
workloads=$setup_dir/../tests/programs/current

"$setup_dir/unpack-unstable.sh" "$folder" mesa-vulkan-drivers vulkan-validationlayers \
    llama.cpp-tests libggml0-backend-vulkan godot blender libdxvk-native-dev vkd3d-compiler \
    piglit libgl1-mesa-dri libegl-mesa0

mkdir -p "$folder/dawn" "$folder/dxvk"
cp "$workloads"/dawn/* "$folder/dawn"
npm ci --prefix "$folder/dawn" --ignore-scripts --no-audit --no-fund --silent

for stage in vs ps cs; do
    "$workloads/start.sh" "$folder" exec "$folder/usr/bin/vkd3d-compiler" -x hlsl -b dxbc-tpf \
        --profile "${stage}_5_0" --entry "$stage" -o "$folder/dxvk/$stage.dxbc" "$workloads/dxvk/shaders.hlsl"
done
# What DXVK needs of unstable's C library is found when the program starts.
g++ -Wall -Wextra -isystem "$folder/usr/include/dxvk" -o "$folder/dxvk/draw" "$workloads/dxvk/draw.cpp" \
    "$folder"/usr/lib/*/libdxvk_d3d11.so -Wl,--allow-shlib-undefined
