#!/usr/bin/env bash
# What timing a capture costs beside its bare replay: replay.sh [PROGRAM [ARGUMENT...]]
# Run the copy in the build tree's tests/. ROUNDS sets how many turns each of the two gets.
set -euo pipefail
export LC_ALL=C

here=$(cd "$(dirname "$0")" && pwd)
PATH=$here:$here/../bin:$PATH
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# timed NAME COMMAND...: appends its wall, user and system seconds, its children's included.
timed() {
    local TIMEFORMAT='%R %U %S' file=$scratch/$1
    shift
    { time "$@" >"$scratch/output" 2>&1; } 2>>"$file" || { cat "$scratch/output" >&2 && exit 1; }
}

# median NAME EXPRESSION: of that awk expression over the rounds.
median() {
    awk "{ print $2 }" "$scratch/$1" | sort -n |
        awk '{ all[NR] = $1 } END { print all[int((NR + 1) / 2)] }'
}

compare() {
    echo "$(median bare "$2") $(median measured "$2")" | awk -v what="$1" '{
        printf "%s: bare replay %.2f s, timed %.2f s, ratio %.2f\n", what, $1, $2, $2 / $1 }'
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
events=$(sed -n 's/.*"events": \{0,1\}\([0-9]*\).*/\1/p;T;q' "$scratch/total.json")
echo "$events events, medians of ${ROUNDS:-7} rounds (target: a ratio of at most 1.2)"
compare "wall time" "\$1"
compare "CPU time" "\$2 + \$3"
