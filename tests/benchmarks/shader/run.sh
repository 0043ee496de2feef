#!/usr/bin/env bash
# run.sh [BUILD_DIR]: the figures in docs/shaders.md. For gfx12, set GPUTALLY_MESA as that page says.
set -euo pipefail
here=$(dirname "$(realpath "${BASH_SOURCE[0]}")")
build=$(realpath "${1:-$here/../../../build}")
PATH=$build/bin:$build/tests:$PATH
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

echo "== Real programs' shaders, against the driver's compile time"
xvfb-run -a gputally record -q -c gpu.time -o corpus.gtally -- "$here/../../shader/corpus-programs.sh"
for target in gfx9 gfx10 gfx103 gfx11 ${GPUTALLY_MESA:+gfx12} vulkan; do
    bench-shader "$target" 1 corpus.gtally
done

echo "== One core against all"
bench-shader gfx11 8 corpus.gtally

echo "== Growth with one shader's length"
for parts in 3 30 300 450; do
    "$here/long-shader.sh" "$parts" >"long-$parts.comp"
done
bench-shader gfx11 1 long-{3,30,300}.comp
bench-shader vulkan 1 long-{3,30,450}.comp
