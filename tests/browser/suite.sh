#!/usr/bin/env bash
# Runs the tests of the page and the trace. GTALLY_BUILD_DIR names the build tree.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")"

if ! command -v node >/dev/null || ! command -v chromium >/dev/null || [ ! -d node_modules ]; then
    echo "SKIPPED the browser tests: they need chromium, Node.js, and 'npm ci' in tests/browser"
    [ -z "${GTALLY_TEST_NO_SKIPS:-}" ]
    exit
fi
exec node --test --test-reporter=spec ./*.test.js
