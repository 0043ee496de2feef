#!/usr/bin/env bash
# What the checksum adds to reading a made-up run of ten million events (480 MB), beside SQLite's
# copy of it, which has none. gputally and made-runs must be on PATH.
set -euo pipefail

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
made-runs large 10000000
sqlite3 large.gtally '.backup unchecked.gtally'

# The least CPU seconds of three runs.
measure() {
    for _ in 1 2 3; do
        command time --quiet --format '%U %S' --output usage gputally "$@" >/dev/null 2>&1 || true
        awk '{ print $1 + $2 }' usage
    done | sort -n | sed -n 1p
}

# With no series in the run, `series` only opens it.
awk -v checked="$(measure series large.gtally)" -v unchecked="$(measure series unchecked.gtally)" \
    -v report="$(measure report unchecked.gtally)" -v bytes="$(stat -c %s large.gtally)" 'BEGIN {
        printf "checking %.0f MB: %.2f s, which is %.1f%% of the %.2f s that a report takes\n",
            bytes / 1e6, checked - unchecked, 100 * (checked - unchecked) / report, report }'
