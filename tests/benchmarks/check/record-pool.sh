#!/usr/bin/env bash
# record-pool.sh FOLDER SECONDS: records the runs that error-rates.sh draws from, for about that
# long. Batches of the workload alternate with batches in which one stage runs 2% more rounds.
# gputally and known-work must be on PATH.
set -euo pipefail

folder=${1:?usage: record-pool.sh FOLDER SECONDS}
seconds=${2:?usage: record-pool.sh FOLDER SECONDS}
# The cheapest dispatch, the dearest, and a draw.
slow_stages=(0 7 9)

mkdir -p "$folder"
for ((batch = 0; SECONDS < seconds; batch++)); do
    build=same
    if ((batch % 2)); then
        build=slow=${slow_stages[batch / 2 % ${#slow_stages[@]}]}
    fi
    gputally record --quiet --repeat 10 -o "$(printf '%s/%03d-%s.gtally' "$folder" "$batch" "$build")" \
        -- known-work twenty-labels "$build" >/dev/null
done
