#!/usr/bin/env bash
# run.sh BUILD SUITE [ARGUMENT...]: runs a suite of a sanitized build. A report from any process
# fails it, even from one whose exit status is ignored or is expected to be a failure.
set -euo pipefail
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
build=$(realpath "$1")
shift
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir "$scratch/bin"
mkdir -m 1777 "$scratch/reports" # some tests become another user
chmod 755 "$scratch" "$scratch/bin"

# The tests ask for impossible sizes on purpose, and preload libraries of their own.
common="log_path=$scratch/reports/report:log_exe_name=1:exitcode=86:allocator_may_return_null=1"
# GCC 12's leak check misjudges where a loaded library's thread-local storage is, and can crash.
export ASAN_OPTIONS="$common:verify_asan_link_order=0:intercept_tls_get_addr=0:${ASAN_OPTIONS:-}"
export UBSAN_OPTIONS="$common:print_stacktrace=1:print_summary=1:${UBSAN_OPTIONS:-}"
export LSAN_OPTIONS="suppressions='$here/leaks.supp':print_suppressions=0:${LSAN_OPTIONS:-}"
export TSAN_OPTIONS="$common:suppressions='$here/races.supp':atexit_sleep_ms=0:${TSAN_OPTIONS:-}"

# Other people's programs load our layers, whose runtime must come before the C library. It looks
# for the C++ library as it starts. Their leaks are their own.
runtime=$(ldd "$build/bin/gputally" | awk '/lib[at]san/ { print $3 }')
export GTALLY_TEST_WITH_RUNTIME=$scratch/bin/with-runtime
cat >"$GTALLY_TEST_WITH_RUNTIME" <<EOF
#!/bin/sh
LD_PRELOAD="$runtime:libstdc++.so.6:\$LD_PRELOAD" ASAN_OPTIONS=\$ASAN_OPTIONS:detect_leaks=0 exec "\$@"
EOF
wrap() {
    printf '#!/bin/sh\nexec "%s" "%s" "$@"\n' "$GTALLY_TEST_WITH_RUNTIME" "$2" >"$scratch/bin/$1"
}
for program in ffmpeg gfxrecon-replay glmark2 mpv vkcube vulkaninfo; do
    if path=$(command -v "$program"); then
        wrap "$program" "$path"
    fi
done
if [ -n "${GTALLY_TEST_NEW_FFMPEG:-}" ]; then
    wrap new-ffmpeg "$GTALLY_TEST_NEW_FFMPEG"
    GTALLY_TEST_NEW_FFMPEG=$scratch/bin/new-ffmpeg
fi
chmod 755 "$scratch"/bin/*

status=0
PATH=$scratch/bin:$PATH LD_PRELOAD=$build/tests/sanitizer-loading.so "$@" || status=$?
mapfile -t reports < <(grep -rlE 'SUMMARY: |CHECK failed|fatal error|FATAL|RTLD_DEEPBIND' "$scratch/reports")
if [ "${#reports[@]}" -gt 0 ]; then
    echo "A sanitizer reported on ${#reports[@]} processes:"
    grep -h 'SUMMARY: ' "${reports[@]}" | sort | uniq -c || true
    head -v -n 80 "${reports[@]:0:10}"
    status=1
fi
exit "$status"
