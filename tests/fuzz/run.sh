#!/usr/bin/env bash
# run.sh [SECONDS [NAME...]]: fuzzes each parser, or those named, for that long (600 by default) under
# the address and undefined-behaviour sanitizers. Inputs and crashes are kept in build/fuzz/NAME.
# shellcheck disable=SC2317 # the seed_ functions are called by name
set -euo pipefail
# shellcheck source=setup/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/../../setup/common.sh"

seconds=${1:-600}
names=("${@:2}")
[ "${#names[@]}" -gt 0 ] ||
    mapfile -t names < <(grep -oP '^gtally_add_fuzzer\(\K\w+' "$source_dir/tests/fuzz/CMakeLists.txt")
samples=${GTALLY_TEST_AMD_SAMPLES:-$source_dir/../shared/amd}

# Each seed_NAME writes inputs to start from into the current folder.
seed_formula() {
    echo '100 * sum(ALU.stalls[0, 2..3]) / Operations - -1.5e3' >ratio
    echo 'ifnotzero(max(ALU.ops, 1), avg(MEM.reads * LINE_BYTES), sqrt(abs(min(ALU.7))))' >functions
}

seed_ini() {
    cp "$source_dir"/config/*/*.ini .
    printf '[set s]\ncounters = ALU.*, ?x,\n  c ; note\n[counter c]\nformula = "2 * Operations"\n' >own
    iconv -t UTF-16 own >wide
}

seed_raw_csv() {
    printf 'Title\nblock,instance,event,value\nALU,0,ops,1.5\n"MEM",1,0,\n' >commas
    printf '# note\r\n0;1;1;2\r\n' >semicolons
}

seed_records() {
    local scenario
    for scenario in dispatches draws frames labels; do
        (eval "$("$build_dir/bin/gputally" env "$PWD")" && "$build_dir/tests/known-work" "$scenario")
    done
    (eval "$("$build_dir/bin/gputally" env --sample pass "$PWD")" && "$build_dir/tests/known-work" draws)
    (eval "$("$build_dir/bin/gputally" env "$PWD")" &&
        "$build_dir/tests/known-work" shares reused alternate count=2 tiny=40 groups=1 cost=1)
}

# The command removes its folder, so the program copies the answers out before it ends.
seed_answers() {
    local tool scenario
    for tool in resources blocks; do
        for scenario in dispatches bindings; do
            # shellcheck disable=SC2016 # for the inner shell
            "$build_dir/bin/gputally" "$tool" -- sh -c '"$@" && cp "$GPUTALLY_INSPECT_FOLDER"/*.records .' - \
                "$build_dir/tests/known-contents" "$scenario"
        done
    done
}

seed_channel() {
    "$build_dir/bin/gputally" agent </dev/null | tail -n +2 >folder
    printf '\11\0\0\0\1\0\0\0\2\0\0\0hi\12\0\0\0\0\0\0\0\0\0\0\0' >answer
    printf '\14\0\0\0\0\0\0\0\2\0\0\0hi\16\0\0\0\375\377\377\377\2\0\0\0no' >result
}

seed_fdinfo() {
    printf 'drm-pdev:\t0000:03:00.0\ndrm-client-id:\t7\ndrm-engine-gfx:\t5 ns\ndrm-memory-vram:\t8 KiB\n' >client
    echo '2 (a) b) S 1 2' >parent
}

seed_plan() {
    seed_records
    grep -aoh -m1 '{"plan_format.*}' ./* | split -l1 - plan
    find . -mindepth 1 ! -name 'plan*' -delete
}

seed_gpu_metrics() {
    [ ! -d "$samples" ] || cp "$samples"/captures/gpu_metrics/* .
}

seed_rgp() {
    [ ! -d "$samples" ] || cp "$samples"/radv-samples/*.rgp .
}

seed_thread_trace() {
    local trace number=0
    printf '\221\1\0\0\0\0\0\0\14\0\0\0\25\0\0' >one-wave
    [ ! -d "$samples" ] || for trace in "$samples"/recordings/tinygrad/*/*se1*.sqtt; do
        cp "$trace" "trace$((++number))"
    done
}

seed_options() {
    local text
    for text in 5-9 2.5 40ms 2/4 label:x color0 0.2.7; do
        printf %s "$text" >"${text/\//-}"
    done
}

seed_capture() {
    "$build_dir/bin/gputally" capture -q -o dispatches.gfxr -- "$build_dir/tests/known-work" dispatches
}

seed_spirv() {
    glslangValidator --quiet -V -g -o loop "$source_dir/tests/shader/data/loop.comp"
    glslangValidator --quiet -V -gVS -o debug "$source_dir/tests/shader/data/loop.comp"
}

seed_reflection() {
    seed_spirv
    glslangValidator --quiet -V -o constants "$source_dir/workloads/shaders/arithmetic.comp"
    glslangValidator --quiet -V -DEMITS=true -o inputs "$source_dir/tests/layer/current/shaders/copy.geom"
}

seed_shader_source() {
    cp "$source_dir"/tests/programs/current/dxvk/shaders.hlsl "$source_dir"/tests/shader/data/*.comp .
    printf 'a/lit_ps.hlsl.spv' >name
}

# With its objects stored and no checksums, so that changes reach the JSON.
seed_fossilize() {
    cp "$source_dir/tests/shader/data/draws.foz" deflated
    python3 - >stored <<'END'
import struct, sys, zlib
data, place = open("deflated", "rb").read(), 16
sys.stdout.buffer.write(data[:place])
while place < len(data):
    size, form, _, whole = struct.unpack_from("<4I", data, place + 40)
    payload = data[place + 56 : place + 56 + size]
    sys.stdout.buffer.write(data[place : place + 40] + struct.pack("<4I", whole, 1, 0, whole))
    sys.stdout.buffer.write(zlib.decompress(payload) if form == 2 else payload)
    place += 56 + size
END
}

# The command's listing, turned back into RADV's lines. The words of an instruction are made up.
seed_disassembly() {
    local target
    for target in gfx9 gfx103 gfx11; do
        "$build_dir/bin/gputally" shader --target "$target" --listing "$source_dir/tests/shader/data/loop.comp" |
            sed -nE 's/^(BB[0-9]+:).*/\1/p; s/^ +[0-9a-f]+ +[0-9]+ +[0-9]+  ([^;]*).*/\t\1 ; bf850002/p' >"$target.s"
    done
    printf '\ts_nop 0 ; bf800000\n\t(then repeated 2 times)\n' >repeats
    [ ! -d "$samples" ] || for target in "$samples"/radv-samples/*.txt; do
        grep -m60 -P '^(BB\d+:|\t.*; [0-9a-f]{8})' "$target" >"$(basename "$target")" || :
    done
}

install_packages build test fuzz
build -DGTALLY_BUILD_TESTS=ON
fuzz_dir=$build_dir/fuzz
CC=clang CFLAGS=-fsanitize=fuzzer-no-link cmake -S "$source_dir" -B "$fuzz_dir/build" -G Ninja \
    -DGTALLY_BUILD_TESTS=ON -DGTALLY_FUZZ=ON -DGTALLY_SANITIZE=address,undefined >/dev/null
cmake --build "$fuzz_dir/build" --parallel "$(nproc)" --target "${names[@]/#/fuzz-}"

status=0
for name in "${names[@]}"; do
    if [ ! -d "$fuzz_dir/$name/inputs" ]; then
        mkdir -p "$fuzz_dir/$name/inputs"
        (cd "$fuzz_dir/$name/inputs" && "seed_$name" >/dev/null)
    fi
    cd "$fuzz_dir/$name"
    if "$fuzz_dir/build/tests/fuzz-$name" -max_total_time="$seconds" -timeout=20 inputs >log 2>&1; then
        echo "$name: $(grep DONE log)"
    else
        echo "$name: FAILED; see $PWD/log"
        status=1
    fi
done
exit "$status"
