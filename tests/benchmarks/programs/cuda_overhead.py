#!/usr/bin/env python3
"""What gputally, torch.profiler and Nsight Systems add to CUDA work, with NVTX ranges on.

Each way of running is one process that stays alive, and they take turns, so that a drift of the
machine falls on all alike. The result is the median of each round's ratio to the program alone. A
second program alone shows how far two processes differ by chance.
"""

import argparse
import contextlib
import statistics
import subprocess
import tempfile
from pathlib import Path

WORK = Path(__file__).resolve().parent / "../../nvidia/gpu/cuda/python_work.py"
WARM_UP_ROUNDS = 1


def seconds_of(process: subprocess.Popen[str], work: str) -> float:
    assert process.stdin and process.stdout
    print(work, file=process.stdin, flush=True)
    return float(next(line for line in process.stdout if line.startswith("seconds")).split()[1])


def measure(processes: dict[str, subprocess.Popen[str]], work: str, rounds: int) -> None:
    seconds: dict[str, list[float]] = {way: [] for way in processes}
    ways = list(processes)
    for number in range(WARM_UP_ROUNDS + rounds):
        first = number % len(ways)
        for way in ways[first:] + ways[:first]:
            taken = seconds_of(processes[way], work)
            if number >= WARM_UP_ROUNDS:
                seconds[way].append(taken)
    print(f"{work}: {1000 * statistics.median(seconds['alone']):.3f} ms alone")
    for way in ways[1:]:
        ratios = [ours / alone for ours, alone in zip(seconds[way], seconds["alone"], strict=True)]
        low, median, high = statistics.quantiles(ratios)
        print(f"  {way:26} {median:.3f}  (quartiles {low:.3f} to {high:.3f})", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=30)
    parser.add_argument("--nsys", default="nsys", help="Nsight Systems' command")
    options = parser.parse_args()
    program = ["python3", str(WORK), "serve"]
    record = ["gputally", "record", "-q", "-o"]
    nsys = [options.nsys, "profile", "--trace=cuda,nvtx", "--cuda-graph-trace=node"]
    ways = {
        "alone": program,
        "alone again": program,
        "gputally": [*record, "a.gtally", "--", *program],
        "gputally --sample submit": [*record, "b.gtally", "--sample", "submit", "--", *program],
        "torch.profiler": [*program, "profiled"],
        "Nsight Systems": [*nsys, "--sample=none", "--cpuctxsw=none", *program],
    }
    with tempfile.TemporaryDirectory() as folder, contextlib.ExitStack() as stack:
        pipe = subprocess.PIPE
        processes = {
            way: stack.enter_context(
                subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, cwd=folder)
            )
            for way, command in ways.items()
        }
        for work in "step", "steps", "launches", "graph":
            measure(processes, work, options.rounds)


main()
