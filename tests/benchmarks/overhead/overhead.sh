#!/bin/sh
# What measuring costs: overhead.sh [event] [frame] [scale]. With no word it runs all three.
# Run the copy in the build tree's tests/. EVENTS sets the larger count for "scale".
set -eu

here=$(cd "$(dirname "$0")" && pwd)
PATH=$here:$here/../bin:$PATH
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# A layer that dropped events, or was never loaded, would look cheap.
require_whole_run() {
    gputally report run.gtally --by total --format json >total.json
    if ! grep -Eq "\"events\": ?$1[,}]" total.json || ! grep -Eq '"gpu.time": ?[0-9]' total.json ||
        grep -q '"partial"' total.json; then
        echo "The run does not hold a time for each of the $1 events:" >&2
        cat total.json >&2
        exit 1
    fi
}

contest() {
    gputally record -q -c gpu.time --sample "$1" -o run.gtally -- bench-overhead "$2" >printed
    grep -v '^events ' printed
    require_whole_run "$(sed -n 's/^events //p' printed)"
}

event() {
    echo "GPU time, ns a dispatch (target: ratio at most 1.05)"
    contest event gpu-time
    echo "CPU time to record, ns a dispatch (target: ratio at most 1.5)"
    contest event recording
}

frame() {
    for sampling in label submit; do
        echo "A frame with 10 labels, sampled by $sampling (target: layer at most +1 %)"
        contest "$sampling" frame
    done
}

watch_events() {
    bench-overhead watch "alone.$1" bench-overhead events "$2"
    bench-overhead watch "record.$1" gputally record -q -c gpu.time -o run.gtally -- \
        bench-overhead watch "program.$1" bench-overhead events "$2"
    bench-overhead watch "report.$1" gputally report run.gtally >/dev/null
    bench-overhead watch "report-by-event.$1" \
        gputally report run.gtally --by event --format csv >/dev/null
    require_whole_run "$2"
    echo "  $2 events make a run file of $(($(wc -c <run.gtally) / 1000000)) MB"
}

scale() {
    many=${EVENTS:-10000000}
    echo "Scale (targets: program at most 64 MB over alone, report under 200 MB, time at most 12x)"
    watch_events few $((many / 10))
    watch_events many "$many"
    for step in alone program record report report-by-event; do
        paste "$step.few" "$step.many" | awk -v step="$step" '{
            printf "  %-16s %7.2f s %6.1f MB, then %7.2f s %6.1f MB: time %.1fx\n",
                step, $1, $2, $3, $4, $3 / $1 }'
    done
}

[ $# -gt 0 ] || set -- event frame scale
for part; do
    case $part in
    event) event ;;
    frame) frame ;;
    scale) scale ;;
    *)
        echo "usage: overhead.sh [event] [frame] [scale]" >&2
        exit 2
        ;;
    esac
done
