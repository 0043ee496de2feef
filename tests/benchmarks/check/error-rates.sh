#!/usr/bin/env bash
# error-rates.sh FOLDER [TRIALS] [FIRST_FRAME]: how often `gputally check`, with its default limits
# and 5 runs a side, is right about the pool that record-pool.sh left in FOLDER. Leaving out the
# frames before FIRST_FRAME gives what `record --frames FIRST_FRAME-` would have.
#
# Random draws mix the runs, which hides any drift. So it also compares every 5 consecutive runs
# with the 5 that follow, as a CI job would. gputally must be on PATH.
set -euo pipefail

folder=$(realpath "${1:?usage: error-rates.sh FOLDER [TRIALS] [FIRST_FRAME]}")
trials=${2:-1000}
first_frame=${3:-0}
side=5
RANDOM=1
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# pool BUILD FILE: merges that build's batches, and sets `size` to the number of runs.
pool() {
    gputally merge "$folder"/*-"$1".gtally -o "$2" 2>/dev/null
    size=$(sqlite3 "$2" "CREATE TABLE pool AS SELECT * FROM recordings;
        DELETE FROM submits WHERE frame < $first_frame; SELECT count(*) FROM pool")
}

# keep FILE RUN...: makes those runs of its pool the file's repeats.
keep() {
    local file=$1 IFS=,
    shift
    sqlite3 "$file" "PRAGMA synchronous = OFF; DELETE FROM recordings;
        INSERT INTO recordings SELECT id, row_number() OVER () - 1, pass, process, pid, start_ns,
            submitted_events, sampled_events, finished FROM pool WHERE repeat IN ($*)"
}

# draw COUNT SIZE: sets `drawn` to that many different numbers below SIZE.
draw() {
    local number
    drawn=()
    while ((${#drawn[@]} < $1)); do
        number=$((RANDOM % $2))
        [[ " ${drawn[*]} " == *" $number "* ]] || drawn+=("$number")
    done
}

# outcome BUILD: checks "new" against "base". Only the slow stage's failure counts as caught.
outcome() {
    gputally check --format json -o check.json base new || [ $? = 1 ]
    sqlite3 :memory: "WITH rows AS (SELECT value ->> 'label' label, value ->> 'verdict' verdict
                                    FROM json_each(CAST(readfile('check.json') AS TEXT), '$.rows'))
        SELECT CASE
            WHEN max(verdict = 'failed' AND ('$1' = 'same' OR label NOT IN ('', 'stage ${1#slow=}')))
                THEN 'false alarm'
            WHEN max(verdict = 'failed' AND label <> '') THEN 'caught'
            WHEN max(verdict <> 'passed') THEN 'inconclusive'
            ELSE 'passed' END FROM rows"
}

# true_change LABEL: how much slower it is over the whole pools, which need not be just 2%.
true_change() {
    gputally diff --by label --format json -o diff.json whole new
    sqlite3 :memory: "SELECT printf('$1 changes by %+.2f%%; its noise is %.3f%%',
            value ->> 'change_percent', 100.0 * (value ->> 'noise') / (value ->> 'base'))
        FROM json_each(CAST(readfile('diff.json') AS TEXT), '$.rows')
        WHERE value ->> 'label' = '$1' AND value ->> 'counter' = 'gpu.time'"
}

tally() {
    printf '%-38s' "$1"
    sort | uniq -c | awk '{ $1 = $1; printf "%s%s", (NR > 1 ? ", " : ""), $0 } END { print "" }'
}

pool same base
base_size=$size
cp base whole
batch=$(sqlite3 "$(find "$folder" -name '000-*')" 'SELECT count(*) FROM recordings')
for build in $(find "$folder" -name '*.gtally' | sed 's/.*-//; s/\.gtally//' | sort -u); do
    pool "$build" new
    [ "$build" = same ] || true_change "stage ${build#slow=}"
    for ((trial = 0; trial < trials; trial++)); do
        draw $((2 * side)) "$base_size"
        keep base "${drawn[@]:0:side}"
        [ "$build" = same ] || draw $((2 * side)) "$size"
        keep new "${drawn[@]:side}"
        outcome "$build"
    done >outcomes
    tally "$build, drawn from $base_size and $size runs:" <outcomes

    if [ "$build" = same ]; then
        for ((first = 0; first + 2 * side <= size; first++)); do
            keep base "$(seq -s, "$first" $((first + side - 1)))"
            keep new "$(seq -s, $((first + side)) $((first + 2 * side - 1)))"
            outcome same
        done >outcomes
    else
        # A slow batch's number is odd, and the batch before it is of the same build as the base.
        first=0
        for file in "$folder"/*-"$build".gtally; do
            end=$(((10#$(basename "$file" | cut -d- -f1) + 1) * batch / 2))
            keep base "$(seq -s, $((end - side)) $((end - 1)))"
            keep new "$(seq -s, "$first" $((first + side - 1)))"
            outcome "$build"
            first=$((first + batch))
        done >outcomes
    fi
    tally "$build, consecutive:" <outcomes
done
