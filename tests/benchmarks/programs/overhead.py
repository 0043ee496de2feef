#!/usr/bin/env python3
"""Measures how much 'gputally stat' slows a program, by the program's own figure.

After a warm-up, each round runs the program alone and under the gputally on PATH, in a shuffled
order. The first rounds add '--sample submit', whose GPU time is the reference because it disturbs
the GPU least. The very first also adds two costlier ways. The figure is the last match of REGEX,
or of its first group, in the program's stdout and stderr.
"""

import argparse
import json
import math
import random
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median, quantiles
from typing import NamedTuple, NoReturn

SEED = 1
RESAMPLES = 10000
SHOWN_LINES = 20
NAME_WIDTH = 45


class Result(NamedTuple):
    figure: float
    gpu_ms: float | None = None
    added_share: float | None = None


@dataclass
class Way:
    """A way to run the program: under 'gputally stat' with these options, or alone for None."""

    options: str | None
    rounds: int
    results: list[Result] = field(default_factory=list)

    @property
    def name(self) -> str:
        return "alone" if self.options is None else self.options or "default"


def fail(command: list[str], cause: str, output: str) -> NoReturn:
    sys.exit("\n".join([*output.splitlines()[-SHOWN_LINES:], f"{shlex.join(command)}: {cause}"]))


def read_figure(command: list[str], pattern: re.Pattern[str]) -> float:
    """Runs the command, and returns the figure that it printed."""
    try:
        process = subprocess.run(
            command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
        )
    except OSError as error:
        fail(command, f"cannot run it: {error.strerror}", "")
    output = process.stdout.decode(errors="replace")
    if process.returncode < 0:
        fail(command, f"ended by signal {-process.returncode}", output)
    if process.returncode > 0:
        fail(command, f"failed with status {process.returncode}", output)
    matches = list(pattern.finditer(output))
    if not matches:
        fail(command, f"nothing in its output matches '{pattern.pattern}'", output)
    text = matches[-1][1 if pattern.groups else 0] or ""
    try:
        figure = float(text)
    except ValueError:
        figure = math.nan
    if not 0 < figure < math.inf:
        fail(command, f"'{text}' is no positive number: put a group around the figure", output)
    return figure


def measure(way: Way, program: list[str], pattern: re.Pattern[str]) -> Result:
    if way.options is None:
        return Result(read_figure(program, pattern))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "stat.json")
        command = ["gputally", "stat", *way.options.split(), "--format", "json", "-o", str(path)]
        command += ["--", *program]
        figure = read_figure(command, pattern)
        try:
            report = json.loads(path.read_bytes())
        except (OSError, ValueError) as error:
            fail(command, f"cannot read its results: {error}", "")
    times_ns = [row["values"].get("gpu.time") for row in report["rows"]]
    is_whole = report["run"]["complete"] and times_ns and None not in times_ns
    gpu_ms = sum(times_ns) / 1e6 if is_whole else None
    return Result(figure, gpu_ms, report["run"]["summary"]["added_share"])


def show(value: float | None, form: str) -> str:
    return "-" if value is None else format(value, form)


def show_results(name: str, results: list[Result]) -> str:
    columns = zip(Result._fields, zip(*results, strict=True), strict=True)
    return f"{name:<{NAME_WIDTH}}" + "; ".join(
        " ".join([title, *(show(value, ".6g") for value in values)])
        for title, values in columns
        if any(value is not None for value in values)
    )


def run_rounds(ways: list[Way], program: list[str], pattern: re.Pattern[str]) -> None:
    generator = random.Random(SEED)
    for number in range(1, max(way.rounds for way in ways) + 1):
        turns = [way for way in ways if number <= way.rounds]
        generator.shuffle(turns)
        for way in turns:
            way.results.append(measure(way, program, pattern))
            print(f"round {number:<3}", show_results(way.name, way.results[-1:]), flush=True)


def bootstrap_ratio(values: list[float], baseline: list[float]) -> tuple[float, float]:
    """Returns the 95 % percentile interval of the ratio of the medians."""
    choices = random.Random(SEED).choices
    ratios = [
        median(choices(values, k=len(values))) / median(choices(baseline, k=len(baseline)))
        for _ in range(RESAMPLES)
    ]
    cuts = quantiles(ratios, n=40)
    return cuts[0], cuts[-1]


def median_of_known(values: list[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return median(known) if known else None


def print_summary(ways: list[Way], alone: Way, reference: Way, is_time: bool) -> None:
    def speeds(way: Way) -> list[float]:
        return [1 / result.figure if is_time else result.figure for result in way.results]

    line = f"{{:<{NAME_WIDTH}}}{{:>4}}{{:>8}}{{:>16}}{{:>10}}{{:>13}}".format
    print("\nMedians. Speed is a ratio to alone, and gpu.time to --sample submit.")
    print(line("way", "runs", "speed", "95 % interval", "gpu.time", "added_share"))
    reference_ms = median_of_known([result.gpu_ms for result in reference.results])
    for way in ways:
        speed = median(speeds(way)) / median(speeds(alone))
        interval = "-"
        if way is not alone and len(way.results) > 1:
            low, high = bootstrap_ratio(speeds(way), speeds(alone))
            interval = f"{low:.3f} to {high:.3f}"
        gpu_ms = median_of_known([result.gpu_ms for result in way.results])
        gpu = show(gpu_ms / reference_ms if gpu_ms and reference_ms else None, ".3f")
        added = show(median_of_known([result.added_share for result in way.results]), ".4f")
        print(line(way.name, len(way.results), f"{speed:.3f}", interval, gpu, added))
    print("\nEvery run, in order.")
    for way in ways:
        print(show_results(way.name, way.results), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=7, metavar="N", help="(7)")
    parser.add_argument(
        "--reference-rounds",
        type=int,
        default=2,
        metavar="N",
        help="rounds with --sample submit (2); 0 also leaves out the costlier ways",
    )
    figure = parser.add_mutually_exclusive_group(required=True)
    figure.add_argument("--speed", metavar="REGEX", help="a figure that is higher when faster")
    figure.add_argument("--time", metavar="REGEX", help="a figure that is lower when faster")
    parser.add_argument(
        "program", nargs="+", metavar="PROGRAM", help="with its arguments, after --"
    )
    options = parser.parse_args()
    if options.rounds < 1 or options.reference_rounds < 0:
        parser.error("--rounds must be at least 1, and --reference-rounds at least 0")
    is_time = options.time is not None
    try:
        pattern = re.compile(options.time if is_time else options.speed)
    except re.error as error:
        parser.error(f"bad REGEX: {error}")
    if not shutil.which("gputally"):
        sys.exit("gputally is not on PATH: add the build's bin folder")

    alone = Way(None, options.rounds)
    reference = Way("--sample submit", min(options.reference_rounds, options.rounds))
    once = min(reference.rounds, 1)
    ways = [
        alone,
        Way("", options.rounds),
        reference,
        Way("--sample event", once),
        Way("-s overview --allow-inflated --sample event", once),
    ]
    warmup = measure(alone, options.program, pattern)
    print("warm-up  ", show_results(alone.name, [warmup]), flush=True)
    run_rounds(ways, options.program, pattern)
    print_summary([way for way in ways if way.results], alone, reference, is_time)


if __name__ == "__main__":
    main()
