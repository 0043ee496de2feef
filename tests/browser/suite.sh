#!/usr/bin/env bash
# suite.sh [chromium|firefox]: runs the tests of the page in that browser, and with Chromium those of
# the trace too. GTALLY_BUILD_DIR names the build tree.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")"

export GTALLY_TEST_BROWSER=${1:-chromium}
program=${GTALLY_TEST_BROWSER/firefox/firefox-esr}
if ! command -v node >/dev/null || ! command -v "$program" >/dev/null || [ ! -d node_modules ]; then
    echo "SKIPPED the browser tests: they need $program, Node.js, and 'npm ci' in tests/browser"
    [ -z "${GTALLY_TEST_NO_SKIPS:-}" ]
    exit
fi
tests=()
for file in ./*.test.js; do
    [[ $program != chromium && $file == ./trace.test.js ]] || tests+=("$file")
done
exec node --test --test-reporter=spec --test-timeout=600000 "${tests[@]}"
