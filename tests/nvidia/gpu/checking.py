"""What the scripts that check a plugin on a real GPU share."""

import argparse
import json
import os
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

Row = dict[str, Any]
Checks = Mapping[str, Callable[[], None]]

VERDICTS = ["latency", "memory", "arithmetic", "mixed"]
failures: list[str] = []
is_verbose = False


def expect(holds: bool, what: str) -> None:
    print("ok  " if holds else "FAIL", what, flush=True)
    if not holds:
        failures.append(what)


def run(line: str, **environment: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        shlex.split(line), text=True, capture_output=True, timeout=600, env=os.environ | environment
    )


def stat(arguments: str, **environment: str) -> tuple[list[Row], subprocess.CompletedProcess[str]]:
    Path("rows.json").unlink(missing_ok=True)
    done = run(f"gputally stat -q --format json -o rows.json {arguments}", **environment)
    if not Path("rows.json").exists():
        raise RuntimeError(done.stderr)
    if is_verbose:
        print(done.stderr, end="")
    return json.loads(Path("rows.json").read_text())["rows"], done


def values_by(key: str, rows: list[Row]) -> dict[str, Row]:
    return {row[key]: row["values"] for row in rows}


def percent_off(value: float, answer: float) -> float:
    return 100 * (value / answer - 1)


def add_arguments(parser: argparse.ArgumentParser, checks: Checks) -> None:
    build = Path(__file__).resolve().parent / "../../../build"
    parser.add_argument(
        "--build", type=Path, default=build, help="a build with GTALLY_BUILD_TESTS=ON"
    )
    parser.add_argument("--only", action="append", choices=checks)
    parser.add_argument("--keep", type=Path, help="an empty folder in which to leave the runs")
    parser.add_argument("--verbose", action="store_true")


def run_checks(options: argparse.Namespace, checks: Checks) -> None:
    """Runs those that the options choose, and exits."""
    global is_verbose
    is_verbose = options.verbose
    build = options.build.resolve()
    os.environ["PATH"] = f"{build}/bin:{build}/tests:{os.environ['PATH']}"
    print(run("gputally adapters").stdout)
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(options.keep or folder)
        for name in options.only or checks:
            began = time.monotonic()
            try:
                checks[name]()
            except Exception as error:  # a missing value, for one; the other checks still run
                expect(False, f"{name}: {error!r}")
            if options.verbose:
                print(f"{name} took {time.monotonic() - began:.1f} s")
    sys.exit(bool(failures))
