#!/usr/bin/env bash
# run.sh [FRAMES [lettered]]: what comparing costs with a label for each of 100,000 frames, beside
# `report`'s page. The run is made up. gputally and made-labels must be on PATH.
set -euo pipefail

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
made-labels run.gtally "${1:-100000}" "${@:2}"

# measure NAME ARGUMENT...: a row of the table. The first sets the scale.
measure() {
    # One run a side cannot decide a time, which is exit status 3.
    command time --quiet --format '%U %S %M' --output usage gputally "${@:2}" -o output || [ $? -eq 3 ]
    echo "$(cat usage) $(wc -c <output)" >>rows
    awk -v name="$1" 'NR == 1 { memory = $3; size = $4 } END {
        printf "| %s | %.1f s | %.0f MB (%.2f×) | %.3f MB (%.2f×) |\n",
            name, $1 + $2, $3 / 1000, $3 / memory, $4 / 1e6, $4 / size }' rows
}

printf '| Output | CPU time | Memory | Size |\n|---|--:|--:|--:|\n'
measure "report's page" report run.gtally --format html
measure "diff's page" diff run.gtally run.gtally --format html
measure "check's page" check run.gtally run.gtally --format html
measure "check's JUnit file" check run.gtally run.gtally --format junit
