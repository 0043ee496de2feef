#!/bin/sh
# long-shader.sh PARTS: prints a compute shader of that many parts, each with arithmetic, a load, and
# a branch or a loop.
set -eu
echo '#version 450
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { vec4 values[]; };
void main() {
    uint id = gl_GlobalInvocationID.x;
    vec4 a = values[id], b = values[id + 1];'
for part in $(seq "${1:?usage: long-shader.sh PARTS}"); do
    echo "    b += values[id + $part];"
    for step in $(seq 12); do
        echo "    a = a * b + sin(b.yzwx * $part.$step); b = max(b * a.wxyz, $step.5) - a;"
    done
    if [ $((part % 8)) = 0 ]; then
        echo "    for (int i = 0; i < int(b.x); i++) a = a * a - b;"
    else
        echo "    if (a.x > $part.0) values[id * $part] = b;"
    fi
done
echo '    values[id] = a + b;
}'
