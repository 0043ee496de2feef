#!/usr/bin/env bash
# Prints docs/counters.md from the plugins' tables, through the gputally on PATH.
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

generations=(gfx9 gfx10 gfx103 gfx11 gfx12)
for target in vulkan "${generations[@]}" amdgpu; do
    gputally counters --target "$target" --format csv -o counters.csv
    sqlite3 all.db 'DROP TABLE IF EXISTS one' '.import --csv counters.csv one' \
        "CREATE TABLE IF NOT EXISTS counters AS SELECT '' AS target, * FROM one WHERE 0" \
        "INSERT INTO counters SELECT '$target', * FROM one"
done

# table HEADING CONDITION [HEADING VALUE]: the last two are for a further column.
table() {
    printf '\n## %s\n\n| Counter | Unit | Description |%s\n|---|---|---|%s\n' "$1" "${3:+ $3 |}" "${3:+---|}"
    sqlite3 all.db "SELECT '| \`' || name || '\` | ' || replace(unit, '|', ', ') || ' | ' ||
        replace(replace(description, '|', '\|'), '*', '\*') || ' |' ${4:+|| $4}
        FROM counters WHERE $2 GROUP BY name, unit, description ORDER BY \"group\", name, min(rowid)"
}

cat <<'END'
# Counters

This page is made from the plugins' tables by `docs/make-counter-reference.sh`. `gputally counters`
lists what your own GPU has, with formulas, and `--raw` its raw events. It is also the reference for
what only a driver knows: [NVIDIA's metrics](nvidia.md), and those of `VK_KHR_performance_query`.
END
table 'Any Vulkan driver' "origin = 'vulkan'"
table 'Portable names that need a vendor'"'"'s plugin' "target = 'vulkan' AND origin = 'gputally'"
table 'Shipped formulas' "target = 'vulkan' AND origin LIKE '%.ini'"
table 'AMD' "origin LIKE 'amd-gfx%'" 'On gfx' \
    "' ' || group_concat(substr(target, 4), ' ') || ' |'"
table 'AMD telemetry' "origin = 'amd-telemetry'"
