#!/usr/bin/env bash
# Installs what is missing, builds, and runs the test suites. Arguments go to ctest: -R cli runs
# the suites with that in their name.
set -euo pipefail
# shellcheck source=setup/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/../setup/common.sh"

install_packages build test
build -DGTALLY_BUILD_TESTS=ON -DGTALLY_WERROR="${GTALLY_WERROR:-OFF}" \
    -DGTALLY_SANITIZE="${GTALLY_SANITIZE:-}"

log=$build_dir/Testing/Temporary/LastTest.log
rm -f "$log"
status=0
CK_VERBOSITY=normal ctest --test-dir "$build_dir" --parallel "$(nproc)" --output-on-failure \
    --no-tests=error "$@" || status=$?

# Adds up check's summaries. A ctest entry that has none, or that failed where check saw no
# failure, counts as one test.
echo
awk '
    /^[0-9]+\/[0-9]+ Testing: / { checks = 0; failures = 0 }
    /^SKIPPED / { print; skipped++ }
    /^[0-9]+%: Checks: / { checks += $3; failures += $5 + $7 }
    /^Test (Passed\.|Failed\.|Pass Reason:|Fail Reason:)/ {
        if ($2 ~ /^Fail/ && !failures) { checks++; failures++ }
        if (!checks) checks++
        passed += checks - failures
        failed += failures
    }
    END { printf "%d passed, %d failed, %d skipped\n", passed, failed, skipped }
' "$log"
exit "$status"
