#!/usr/bin/env python3
"""Compares the default table's shares with the true ones, on thousands of tiny events beside a few
long ones. It needs `gputally` and `known-work` on PATH.

The truth comes from runs with no timestamp inside a submit. Each pipeline is timed in submits of
its own. What the whole frame takes more or less than their sum is the cost of fetching commands or
of changing pipelines, and goes in halves to the tiny and the small events, which are nearly all.
"""

import json
import statistics
import subprocess
import sys
import tempfile
from typing import Any

PIPELINES = ["long", "medium", "tiny", "small"]
FRAMES = 100
DRAWS = "draws groups=128 cost=200 tiny=8000"
MIXTURES = [
    "",
    "alternate",
    "reused",
    "alternate reused",
    "alternate tiny_groups=64 small_cost=200",
    "barriers alternate tiny=300",
    DRAWS,
    f"{DRAWS} reused",
    f"{DRAWS} alternate",
]


def stat(options: str, words: str) -> Any:
    with tempfile.NamedTemporaryFile() as output:
        command = f"{options} -- known-work shares count={FRAMES} {words}".split()
        subprocess.run(
            ["gputally", "stat", "--format", "json", "-o", output.name, *command],
            check=True,
            stdout=subprocess.DEVNULL,
        )
        with open(output.name, encoding="utf-8") as text:
            return json.load(text)


def submit_times(words: str) -> list[float]:
    return [row["values"]["gpu.time"] for row in stat("--sample submit", words)["rows"]]


def true_times(words: str) -> list[float]:
    apart = submit_times(f"{words} apart")
    long, medium, tiny, small = (statistics.median(apart[i::4]) for i in range(4))
    rest = statistics.mean(submit_times(words)) - long - medium - tiny - small
    return [long, medium, tiny + rest / 2, small + rest / 2]


def compare(words: str) -> None:
    truth = true_times(words)
    report = stat("", words)
    rows = {row["pipeline"]: row for row in report["rows"]}
    total = sum(row["values"]["gpu.time"] for row in report["rows"]) / FRAMES
    added = report["run"]["summary"]["added_share"]
    print(
        f"{words or 'dispatches'}: total {total / sum(truth):.3f} of the truth, added {added:.1%}"
    )
    for name, time in zip(PIPELINES, truth, strict=True):
        share, true_share = rows[name]["time_share"], 100 * time / sum(truth)
        margin = rows[name]["margin_ns"] / rows[name]["values"]["gpu.time"]
        print(
            f"  {name:6} {share:5.1f} % for {true_share:5.1f} %:"
            f" {share / true_share:.2f}, margin {margin:.0%}",
            flush=True,
        )


if __name__ == "__main__":
    for mixture in sys.argv[1:] or MIXTURES:
        compare(mixture)
