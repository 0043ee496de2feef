#!/usr/bin/env python3
"""Checks the CUDA plugin on this machine's GPU, which must be idle, against known answers,
torch.profiler and Nsight Compute.

It needs nvcc, ncu, and a python3 with PyTorch, Triton and JAX. It takes about five minutes, and
leaves the clocks as they are.
"""

import argparse
import csv
import functools
import json
import shlex
from collections import defaultdict
from pathlib import Path

from checking import VERDICTS, Row, add_arguments, expect, percent_off, run, run_checks, stat

PROGRAMS = Path(__file__).resolve().parent / "cuda"
PYTHON_WORK = f"python3 {shlex.quote(str(PROGRAMS / 'python_work.py'))}"
TRITON_WORK = f"python3 {shlex.quote(str(PROGRAMS / 'triton_work.py'))}"
INCOMPLETE = 125


@functools.cache
def known_work() -> str:
    source = shlex.quote(str(PROGRAMS / "known_work.cu"))
    linking = "-lcupti -L/usr/local/cuda/extras/CUPTI/lib64 -Xlinker -rpath=/usr/local/cuda/lib64"
    run(f"nvcc -arch=native -O2 -o known-cuda {source} {linking}").check_returncode()
    return "./known-cuda"


def kernels_of(rows: list[Row]) -> list[Row]:
    return [row for row in rows if row["kind"] == "kernel"]


def check_counts() -> None:
    for scenario, known in [
        ("kernels", 8),
        ("graphs", 21),
        ("threads", 10000),
        ("forks", 17),
        ("reset", 10),
        ("no-wait", 4),
    ]:
        rows, done = stat(f"--by event -- {known_work()} {scenario}")
        timed = [row for row in kernels_of(rows) if row["values"]["gpu.time"]]
        expect(
            len(timed) == known
            and done.returncode == 0
            and done.stdout == run(f"{known_work()} {scenario}").stdout,
            f"{scenario}: {len(timed)} of {known} kernels, status {done.returncode}",
        )


def check_trouble() -> None:
    for scenario, status in [
        ("early-profiler", INCOMPLETE),
        ("late-profiler", INCOMPLETE),
        ("killed", INCOMPLETE),
        ("killed-idle", 0),
    ]:
        done = run(f"gputally stat -q -o table.txt -- sh -c '{known_work()} {scenario}; true'")
        expect(
            done.returncode == status and done.stdout == run(f"{known_work()} {scenario}").stdout,
            f"{scenario}: status {done.returncode}, {done.stderr.strip()}",
        )


def check_against_torch() -> None:
    theirs = json.loads(run(f"{PYTHON_WORK} train profiled").stdout)
    rows, _ = stat(f"--by event -- {PYTHON_WORK} train")
    in_steps = [row for row in kernels_of(rows) if (row["label"] or "").startswith("step")]
    ours = sorted(in_steps, key=lambda row: row["submit"])
    expect(len(ours) == len(theirs), f"{len(ours)} kernels, and torch.profiler has {len(theirs)}")
    times: dict[tuple[str, str], list[float]] = defaultdict(lambda: [0.0, 0.0])
    for row, (name, their_ns) in zip(ours, theirs, strict=True):
        times[row["pipeline"], name][0] += row["values"]["gpu.time"]
        times[row["pipeline"], name][1] += their_ns
    expect(
        len(times) == len({name for name, _ in times}) == len({name for _, name in times}),
        f"each of the {len(times)} names stands for one of theirs",
    )
    our_total, their_total = map(sum, zip(*times.values(), strict=True))
    off = percent_off(our_total, their_total)
    expect(abs(off) <= 2, f"their times add up to {off:+.2f}% from torch.profiler's")
    for (name, _), (our_ns, their_ns) in times.items():
        off, share = percent_off(our_ns, their_ns), 100 * their_ns / their_total
        if share < 1:  # a few microseconds in all, which differ between two runs
            print(f"       {off:+.2f}%, for {share:.2f}%: {name}")
        else:
            expect(abs(off) <= 2, f"  {off:+.2f}%, for {share:.1f}%: {name}")


METRICS = {
    "dram.read_bytes": "dram__bytes_read.sum",
    "dram.write_bytes": "dram__bytes_write.sum",
    "shader.instructions": "smsp__inst_executed.sum",
    "kernel.occupancy": "sm__maximum_warps_per_active_cycle_pct",
    "kernel.registers": "launch__registers_per_thread",
}
STALL = "smsp__average_warps_issue_stalled_long_scoreboard_per_issue_active.ratio"


def nsight_compute(program: str) -> list[dict[str, float]]:
    metrics = [*METRICS.values(), STALL]
    run(
        "ncu --clock-control none --cache-control none --csv --page raw --print-units base "
        f"--log-file ncu.csv --metrics {','.join(metrics)} {program}"
    ).check_returncode()
    lines = [line for line in Path("ncu.csv").read_text().splitlines() if line.startswith('"')]
    _units, *kernels = csv.DictReader(lines)
    return [{name: float(row[name].replace(",", "")) for name in metrics} for row in kernels]


def check_isolated(program: str, verdicts: dict[str, str]) -> None:
    """Bytes are judged from 1 GB on. What the L2 cache holds at the start moves some 20 MB."""
    counters = ",".join([*METRICS, STALL])
    ours = kernels_of(stat(f"--isolate --by event -s verdict -c {counters} -- {program}")[0])
    references = nsight_compute(program), nsight_compute(program)
    for row, theirs, again in zip(ours, *references, strict=True):
        name, values = row["pipeline"], row["values"]
        for counter, metric in METRICS.items():
            figures = f"{name}: {counter} is {values[counter]:g}, and theirs {theirs[metric]:g}"
            if counter.endswith("_bytes") and theirs[metric] < 1e9:
                print("    ", figures)
            else:
                off = percent_off(values[counter], theirs[metric])
                spread = abs(percent_off(again[metric], theirs[metric]))
                expect(
                    abs(off) <= 1 + spread,
                    f"{figures}: {off:+.2f}%, and two of their runs differ by {spread:.2f}%",
                )
        print(f"     {name}: stalls on loads {values[STALL]:.2f}, and theirs {theirs[STALL]:.2f}")
        for start, known in verdicts.items():
            if name.startswith(start):
                verdict, share = VERDICTS[int(values["verdict"])], values["verdict.share_of_peak"]
                expect(verdict == known, f"{name}: {verdict}, at {share:.1f}% of peak")


def check_against_nsight() -> None:
    check_isolated(f"{known_work()} kernels", {"copy": "memory", "chase": "latency"})
    check_isolated(f"{PYTHON_WORK} product", {"nvjet": "arithmetic"})


def check_sampled_verdict() -> None:
    rows, _ = stat(f"--by pipeline -s verdict -- {known_work()} kernels")
    chase = next(row["values"] for row in rows if row["pipeline"] == "chase")
    expect(VERDICTS[int(chase["verdict"])] == "latency", f"without --isolate, chase has {chase}")


def check_pool() -> None:
    rows, done = stat(f"--by event -- {PYTHON_WORK} pool")
    count = sum("add" in row["pipeline"] for row in kernels_of(rows))
    expect(count == 300 and done.returncode == 0, f"workers: {count} of 300, {done.returncode}")


def check_jax() -> None:
    rows, done = stat(f"--by event -- {PYTHON_WORK} jax_product")
    expect(
        done.returncode == 0 and any("tanh" in row["pipeline"] for row in kernels_of(rows)),
        f"JAX: {len(kernels_of(rows))} kernels, status {done.returncode}",
    )


def check_memory() -> None:
    mebibytes = []
    for count in 1_000_000, 10_000_000:
        rows, done = stat(f"--by total -s light -- {known_work()} many {count}")
        groups = rows[0]["values"]["direct.groups"]
        mebibytes.append(int(done.stdout))
        expect(groups == count, f"{groups:.0f} of {count} kernels, in {mebibytes[-1]} MiB")
    expect(mebibytes[1] < 1.1 * mebibytes[0], "memory is flat")


def check_compare() -> None:
    for rounds, status in (100, 0), (103, 1):
        done = run(f'gputally compare -q "{TRITON_WORK} 100" "{TRITON_WORK} {rounds}"')
        expect(
            done.returncode == status and (status == 0 or "iterate" in done.stdout),
            f"100 rounds against {rounds}: status {done.returncode}\n{done.stdout}{done.stderr}",
        )


CHECKS = {
    check.__name__.removeprefix("check_"): check
    for check in (
        check_counts,
        check_trouble,
        check_against_torch,
        check_against_nsight,
        check_sampled_verdict,
        check_pool,
        check_jax,
        check_memory,
        check_compare,
    )
}

parser = argparse.ArgumentParser(description=__doc__)
add_arguments(parser, CHECKS)
run_checks(parser.parse_args(), CHECKS)
