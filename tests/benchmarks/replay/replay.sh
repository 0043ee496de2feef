#!/bin/sh
# What timing a capture costs beside its bare replay: replay.sh [PROGRAM [ARGUMENT...]]
# Run the copy in the build tree's tests/. ROUNDS sets how many turns each of the two gets.
set -eu

here=$(cd "$(dirname "$0")" && pwd)
PATH=$here:$here/../bin:$PATH
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Appends the command's wall time, in milliseconds, to a file.
timed() {
    file=$scratch/$1
    shift
    start=$(date +%s%N)
    "$@" >"$scratch/output" 2>&1 || { cat "$scratch/output" >&2 && exit 1; }
    echo $((($(date +%s%N) - start) / 1000000)) >>"$file"
}

median() {
    sort -n "$scratch/$1" | awk '{ all[NR] = $1 } END { print all[int((NR + 1) / 2)] }'
}

[ $# -gt 0 ] || set -- scenes fragment vertex texture hidden size=128 frames=200
capture=$scratch/capture.gfxr
gputally capture -q -o "$capture" -- "$@" >/dev/null
for _ in $(seq "${ROUNDS:-7}"); do
    timed bare gfxrecon-replay --surface-index 99 "$capture"
    timed measured gputally record -s timing -o "$scratch/run.gtally" "$capture"
done

# A run that dropped events would look cheap.
gputally report "$scratch/run.gtally" --by total --format json >"$scratch/total.json" 2>/dev/null
if ! grep -Eq '"gpu.time": ?[0-9]' "$scratch/total.json"; then
    echo "The run does not hold a time for every event" >&2
    exit 1
fi
events=$(sed -n 's/.*"events": \{0,1\}\([0-9]*\).*/\1/p' "$scratch/total.json" | head -n 1)
echo "$(median bare) $(median measured)" | awk -v events="$events" '{
    printf "%d events: bare replay %d ms, timed %d ms, ratio %.2f (target: at most 1.2)\n",
        events, $1, $2, $2 / $1 }'
