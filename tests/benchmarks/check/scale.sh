#!/usr/bin/env bash
# What large runs cost. The runs are made up, not measured. gputally and made-runs must be on PATH.
#
#   scale.sh make              writes runs of one and ten million events here (520 MB)
#   scale.sh check             `check` on a million events a side, beside SQL scans of both files
#   scale.sh report OPTION...  `report` on both sizes
set -euo pipefail

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# measure TIMES COMMAND...: prints the least CPU seconds of that many runs, and that run's peak MB.
measure() {
    for ((turn = 0; turn < $1; turn++)); do
        command time --format '%U %S %M' --output "$scratch/usage" "${@:2}" >/dev/null 2>"$scratch/errors" ||
            { cat "$scratch/errors" >&2 && exit 1; }
        awk '{ printf "%.2f %.1f\n", $1 + $2, $3 / 1024 }' "$scratch/usage"
    done | sort -n | sed -n 1p
}

# beside_check NAME COLUMNS [GROUPING]
beside_check() {
    local scan
    scan=$(measure 5 sqlite3 million.gtally "ATTACH 'copy.gtally' AS copy;
        SELECT $2 FROM main.samples ${3:-}; SELECT $2 FROM copy.samples ${3:-}")
    echo "$scan $check" | awk -v name="$1" '{ printf "%s: %s s; check takes %.2f times that\n", name, $1, $3 / $1 }'
}

case ${1:-} in
make)
    made-runs large 1000000
    cp large.gtally copy.gtally
    mv large.gtally million.gtally
    made-runs large 10000000
    ;;
check)
    check=$(measure 5 gputally check --allow-inconclusive million.gtally copy.gtally)
    echo "$check" | awk '{ printf "check: %s s, %s MB\n", $1, $2 }'
    beside_check 'SELECT *, printed' '*'
    beside_check 'every column, added up' 'sum(position), sum(event_count), sum(label), sum(pipeline),
        sum(command), sum(pass), sum(quality), sum(first_use), total(start_ns), sum(duration_ns), max(raw)'
    beside_check 'time by label and pipeline' 'sum(duration_ns)' 'GROUP BY label, pipeline'
    beside_check 'time alone, added up' 'sum(duration_ns)'
    ;;
report)
    small=$(measure 1 gputally "$@" million.gtally)
    large=$(measure 1 gputally "$@" large.gtally)
    echo "$small $large" | awk -v command="$*" '{
        printf "%s: a million events %s s, %s MB; ten million %s s, %s MB; %.1f times as long\n",
            command, $1, $2, $3, $4, $3 / $1 }'
    ;;
*)
    echo "usage: scale.sh make | check | report OPTION..." >&2
    exit 2
    ;;
esac
