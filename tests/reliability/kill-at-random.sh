#!/usr/bin/env bash
# kill-at-random [COUNT [SEED]]: kills `gputally record`, its program or both at COUNT random moments
# (200 by default). Each time, the output must be the older run untouched, a new run that opens, or
# absent. Run the copy in the build's tests/ folder.
set -euo pipefail
count=${1:-200}
RANDOM=${2:-1}
PATH=$(realpath "$(dirname "$0")"):$(realpath "$(dirname "$0")/../bin"):$PATH

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
set -m # each job is a process group of its own

start_recording() {
    rm -rf round
    mkdir round
    [ "$1" = none ] || cp older.gtally round/run.gtally
    TMPDIR=$scratch/round gputally record -q -c gpu.time,compute.invocations -o round/run.gtally -- \
        sh -c 'echo $$ >round/pid; exec known-work long-buffer count=2000' >/dev/null 2>round/log &
    command=$!
}

# Sets `outcome`.
judge() {
    local run
    outcome="no file"
    if cmp -s older.gtally round/run.gtally; then
        outcome="older run kept"
    elif [ -e round/run.gtally ]; then
        outcome="new run"
        gputally report round/run.gtally --by total --format json >round/report 2>>round/log || return
        # Only a whole run may take an older one's place.
        [ "$1" = none ] || grep -q '"complete": *true' round/report || return
    else
        [ "$1" = none ] || return
    fi
    for run in round/run.gtally.partial*; do
        [ -e "$run" ] || continue
        outcome="older run kept, partial run beside it"
        gputally report "$run" >/dev/null 2>>round/log || return
    done
}

# The first run fills the driver's caches, and the second says how long one takes.
for _ in 1 2; do
    started=$(date +%s%3N)
    start_recording none
    wait "$command" || { cat round/log >&2 && exit 1; }
done
span_ms=$((($(date +%s%3N) - started) * 11 / 10))
mv round/run.gtally older.gtally

victims=(command program both)
signals=(KILL KILL TERM)
earlier=(older none)
declare -A outcomes
for ((round = 0; round < count; round++)); do
    victim=${victims[round % 3]} signal=${signals[RANDOM % 3]} before=${earlier[RANDOM % 2]}
    delay_ms=$((RANDOM * span_ms / 32768))
    start_recording "$before"
    sleep "${delay_ms}e-3"
    {
        case $victim in
        command) kill "-$signal" "$command" ;;
        both) kill "-$signal" -- "-$command" ;;
        program)
            while [ ! -s round/pid ] && kill -0 "$command"; do sleep 0.005; done
            kill "-$signal" "$(cat round/pid)"
            ;;
        esac || true # it may have ended already
        # The moments follow the machine's speed, so that most fall inside the run.
        if wait "$command"; then span_ms=$((span_ms * 8 / 10)); else span_ms=$((span_ms * 103 / 100 + 1)); fi
        kill -KILL -- "-$command" || true # a program that has lost its command
    } 2>/dev/null
    if ! judge "$before"; then
        echo "SIG$signal to $victim after $delay_ms ms left a bad file ($outcome):" >&2
        cat round/log >&2
        exit 1
    fi
    outcomes[$outcome]=$((${outcomes[$outcome]:-0} + 1))
done
for outcome in "${!outcomes[@]}"; do
    echo "${outcomes[$outcome]} of $count: $outcome"
done
