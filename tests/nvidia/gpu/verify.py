#!/usr/bin/env python3
"""Checks the NVIDIA plugin against known answers on this machine's GPU, which must be idle.

It takes about two minutes and 2 GiB of video memory, and leaves the clocks as they are.
"""

import argparse
import bisect
import csv
import itertools
import json
import os
import shlex
import shutil
import signal
import statistics
import subprocess
import time
from pathlib import Path

from checking import (
    VERDICTS,
    Row,
    add_arguments,
    expect,
    percent_off,
    run,
    run_checks,
    stat,
    values_by,
)

GIB = 1 << 30


def check_twenty() -> None:
    rows, done = stat(
        "--isolate --by event -c gpu.time,shader.waves,shader.groups,"
        "shader.instructions -- gpu-work twenty"
    )
    together = values_by("label", rows)
    alone = values_by(
        "label", stat("--by event -c shader.instructions -- gpu-work twenty-alone")[0]
    )
    known = {
        name: (int(groups), int(warps))
        for name, groups, warps in map(str.split, done.stdout.splitlines())
    }
    answers = {
        "shader.groups": {name: known[name][0] for name in known},
        "shader.waves": {name: known[name][1] for name in known},
        "shader.instructions": {name: alone[name]["shader.instructions"] for name in known},
    }
    times = [values["gpu.time"] / 1e3 for values in together.values()]
    expect(len(known) == 20, f"{len(known)} dispatches, of {min(times):.0f} to {max(times):.0f} us")
    for counter, answer in answers.items():
        worst = max(abs(percent_off(together[name][counter], answer[name])) for name in known)
        expect(worst <= 0.1, f"{counter}: at worst {worst:.4f}% off")
    expect(not any(row.get("quality") for row in rows), "none of them is an estimate")


def measure_with_nsight() -> dict[str, float]:
    """As in gpu-work, the L2 cache is left full of the writes that made the source."""
    run(f"nvcc -arch=native -o copy {shlex.quote(str(HERE / 'copy.cu'))}").check_returncode()
    done = run(
        "ncu --clock-control none --cache-control none --csv --print-units base "
        "--metrics dram__bytes_read.sum,dram__bytes_write.sum ./copy"
    )
    rows = csv.DictReader(line for line in done.stdout.splitlines() if line.startswith('"'))
    return {row["Metric Name"]: float(row["Metric Value"].replace(",", "")) for row in rows}


def check_bounds() -> None:
    by_name = values_by(
        "pipeline",
        stat(
            "--isolate --by pipeline -s verdict,nvidia-occupancy -c dram.read_bytes,"
            "dram.write_bytes -- gpu-work bounds"
        )[0],
    )
    if options.verbose:
        print(*by_name.items(), sep="\n")
    nsight = measure_with_nsight() if shutil.which("ncu") and shutil.which("nvcc") else {}
    for way in "read", "write":
        counted = by_name["copy"][f"dram.{way}_bytes"]
        off = percent_off(counted, GIB)
        expect(abs(off) <= 2, f"a copy of 1 GiB: {way} {counted:,.0f} bytes, {off:+.2f}%")
        if nsight:
            theirs = nsight[f"dram__bytes_{way}.sum"]
            off = percent_off(counted, theirs)
            expect(abs(off) <= 2, f"  Nsight Compute: {theirs:,.0f}; ours is {off:+.2f}% from it")
    if not nsight:
        print("skip Nsight Compute: ncu and nvcc are not on PATH")
    for name, right in (
        ("copy", "memory"),
        ("arithmetic", "arithmetic"),
        ("chase", "latency"),
        ("draw twice", "arithmetic"),
    ):
        verdict = VERDICTS[int(by_name[name]["verdict"])]
        share = by_name[name]["verdict.share_of_peak"]
        expect(verdict == right, f"{name}: bound by {verdict}, at {share:.1f}% of peak")

    check_stages("arithmetic", by_name["arithmetic"], "compute")
    for scenario, stage in ("draws", "fragment"), ("vertices", "vertex"):
        rows = stat(f"--isolate --by total -s nvidia-occupancy -- gpu-work {scenario}")[0]
        check_stages(scenario, rows[0]["values"], stage)


def check_stages(name: str, values: Row, busy_stage: str) -> None:
    whole = values["shader.occupancy"]
    stages = {stage: values[f"{stage}.occupancy"] for stage in ("compute", "vertex", "fragment")}
    idle_stage = "fragment" if busy_stage == "compute" else "compute"
    expect(
        abs(percent_off(sum(stages.values()), whole)) <= 5
        and stages[busy_stage] >= 0.1 * whole
        and stages[idle_stage] == 0,
        f"{name}: occupancy {whole:.3f}%; "
        + ", ".join(f"{stage} {share:.3f}%" for stage, share in stages.items()),
    )


def check_draws() -> None:
    def measure(how: str) -> tuple[Row, Row]:
        run(f"gputally record -o draws.gtally {how} -- gpu-work draws")
        by_pipeline, total = (
            json.loads(run(f"gputally report --by {by} --format json draws.gtally").stdout)["rows"]
            for by in ("pipeline", "total")
        )
        return values_by("pipeline", by_pipeline)["draw"], total[0]["values"]

    draws, total = measure("--isolate -c gpu.time,shader.waves")
    off = percent_off(draws["gpu.time"], measure("--sample event -c gpu.time")[0]["gpu.time"])
    expect(abs(off) <= 2, f"200 draws keep their time under --isolate, to within {off:+.2f}%")
    warps = 200 * (1024 * 1024 // 32 + 1)  # and one each for the vertices
    off = percent_off(draws["shader.waves"], warps)
    expect(abs(off) <= 5, f"  their {warps:,} warps are {off:+.2f}% off")
    off = percent_off(total["shader.waves"], warps)
    expect(abs(off) <= 0.1, f"  their render passes add up to within {off:+.4f}%")


def check_short_work() -> None:
    rows = stat("--by event --interval 1ms -c gpu.time,shader.waves -- gpu-work twenty")[0]
    short = [row for row in rows if row.get("missing", {}).get("shader.waves") == "too_short"]
    expect(len(short) >= 18, f"sampled every 1 ms, {len(short)} of 20 dispatches are too short")


def check_shader() -> None:
    run("gputally record -c gpu.time,shader.occupancy -o tiled.gtally -- gpu-work tiled")
    rows = json.loads(run("gputally report --format json tiled.gtally").stdout)["rows"]
    measured = values_by("pipeline", rows)["tiled"]["shader.occupancy"]
    shader = json.loads(run("gputally shader --format json tiled.gtally").stdout)["shaders"][0]
    if options.verbose:
        print(shader["statistics"], shader["occupancy"])
    values = shader["values"]
    expect(
        values["code.shared_bytes"] == 19 << 10 and values["code.vector_registers"] > 0,
        f"a shader with 19 KiB of shared memory: {values['code.shared_bytes']} bytes, "
        f"{values['code.vector_registers']} registers",
    )
    expect(
        0.95 <= measured / values["code.occupancy"] <= 1.005,
        f"  it should hold {values['code.occupancy']:.2f}% of the warp slots: {measured:.2f}%",
    )


def record_steady(path: str, selection: str, seconds: float) -> tuple[list[Row], float]:
    """Gives the events, and the most megabytes that the command itself held."""
    command = subprocess.Popen(
        shlex.split(f"gputally record -q -o {path} {selection} -- gpu-work steady {seconds}")
    )
    peak_kb = 0
    while command.poll() is None:
        for line in Path(f"/proc/{command.pid}/status").read_text().splitlines():
            if line.startswith("VmHWM"):
                peak_kb = int(line.split()[1])
        time.sleep(0.02)
    report = run(f"gputally report --by event -c gpu.time --format json {path}")
    return json.loads(report.stdout)["rows"], peak_kb * 1024 / 1e6


def mean_time(events: list[Row], label: str) -> float:
    return statistics.fmean(
        event["values"]["gpu.time"] for event in events[100:] if event["label"] == label
    )


def edge_errors(event: Row, series: list[tuple[int, int, float]]) -> tuple[float, float]:
    """A marker keeps some SMs busy throughout, so their share of a row says where in it it ends."""
    start = event["start_ns"]
    end = start + event["values"]["gpu.time"]
    middle = bisect.bisect(series, ((start + end) / 2,)) - 1
    middle_ns, _, plateau = series[middle]

    def busy_ns(rows: list[tuple[int, int, float]]) -> float:
        until_idle = itertools.takewhile(lambda row: row[2] > 0, rows)
        return sum((high - low) * busy / plateau for low, high, busy in until_idle)

    before = busy_ns(series[middle - 20 : middle][::-1])
    after = busy_ns(series[middle : middle + 20])
    return (middle_ns - before - start) / 1e3, (middle_ns + after - end) / 1e3


def check_long_run() -> None:
    plain, plain_mb = record_steady(
        "plain.gtally", "--sample event -c gpu.time", options.seconds / 12
    )
    events, sampled_mb = record_steady(
        "long.gtally",
        f"--interval 100us -c gpu.time,shader.busy,{options.counters}",
        options.seconds,
    )
    rows = list(
        csv.DictReader(
            run("gputally series -c shader.busy --format csv long.gtally").stdout.splitlines()
        )
    )
    series = [
        (int(row["start_ns"]), int(row["end_ns"]), float(row["shader.busy"]) / 100)
        for row in rows
        if row["shader.busy"]
    ]
    due = (series[-1][1] - series[0][0]) / 1e5
    expect(
        len(series) == len(rows)
        and abs(percent_off(len(series), due)) < 0.01
        and due > options.seconds * 1e4
        and max(high - low for low, high, _ in series) < 1.5e5,
        f"{len(series):,} samples in {due / 1e4:.1f} s, with {len(rows) - len(series)} gaps",
    )
    for label in "arithmetic", "copy":
        slower = percent_off(mean_time(events, label), mean_time(plain, label))
        expect(slower <= 1, f"sampling slows the {label} by {slower:+.2f}%")
    expect(
        sampled_mb - plain_mb <= 256,
        f"sampling adds {sampled_mb - plain_mb:.0f} MB of memory; "
        f"the run file has {os.path.getsize('long.gtally') / 1e6:.0f} MB",
    )
    markers = [event for event in events if event["label"] == "marker"][1:-1]
    for where, part in ("first", markers[:50]), ("last", markers[-50:]):
        starts, ends = zip(*(edge_errors(event, series) for event in part), strict=True)
        worst = max(map(abs, starts + ends))
        expect(
            worst <= 10,
            f"the {where} 50 dispatches in the series: they start "
            f"{statistics.median(starts):+.1f} us and end {statistics.median(ends):+.1f} us from "
            f"their timestamps; at worst {worst:.1f} us",
        )


def check_bursts() -> None:
    run("gputally record --interval 1us -c shader.occupancy -o bursts.gtally -- gpu-work steady 1")
    rows = list(
        csv.DictReader(run("gputally series --format csv bursts.gtally").stdout.splitlines())
    )
    samples = [row for row in rows if row["shader.occupancy"]]
    length = statistics.median(int(row["end_ns"]) - int(row["start_ns"]) for row in samples)
    peak = max(float(row["shader.occupancy"]) for row in samples)
    expect(
        950 <= length <= 1050 and peak > 50,
        f"bursts: {len(samples):,} samples of {length:.0f} ns with {len(rows) - len(samples)} "
        f"gaps between; occupancy reaches {peak:.0f}%",
    )


def check_sensors() -> None:
    values = stat("--by total -s power -c gpu.energy,throttle.power -- gpu-work steady 1")[0][0][
        "values"
    ]
    watts = values["gpu.energy"] / values["gpu.time"] * 1e9
    expect(
        values["gpu.clock"] > 100 and 0.5 < watts / values["gpu.power"] < 2,
        f"sensors: {values['gpu.clock']:.0f} MHz, {values['gpu.temperature']:.0f} C, "
        f"{values['gpu.power']:.0f} W; energy over time gives {watts:.0f} W",
    )


def check_monitor() -> None:
    values = json.loads(run("gputally monitor -n 1 -i 200ms --format jsonl").stdout)["values"]
    expect(
        all(value is not None for value in values.values()) and values["gpu.power"] > 1,
        "monitor: " + ", ".join(f"{name} {value}" for name, value in values.items()),
    )
    reading = run("gputally monitor -n 1 -i 200ms --format jsonl -c verdict,dram.read_rate")
    values = json.loads(reading.stdout)["values"]
    expect(
        values["verdict"] is None and values["dram.read_rate"] < 1,
        f"  an idle GPU has no verdict, and reads {values['dram.read_rate']} GB/s",
    )


def check_trouble() -> None:
    selection = "-c gpu.time,shader.instructions"
    first = subprocess.Popen(
        shlex.split(
            f"gputally record -q -o first.gtally {selection} -- sh -c "
            "'gpu-work steady 60 & echo $! >work.pid; wait $!'"
        ),
        stderr=subprocess.PIPE,
        text=True,
    )
    while not Path("work.pid").exists() and first.poll() is None:
        time.sleep(0.1)
    rows, done = stat(f"--by total {selection} -- gpu-work steady 1")
    expect(
        rows[0]["values"]["gpu.time"] > 0 and "another profiler" in done.stderr,
        "with the sampler in use, times come through and the cause is named",
    )
    os.kill(int(Path("work.pid").read_text()), 9)
    notes = first.communicate()[1]
    expect(
        first.returncode == 137 and "another process" in notes,
        "a killed program's run is kept, and says that another process used the GPU",
    )
    rows, done = stat(f"--by total {selection} -- gpu-work steady 0.1")
    expect(
        bool(rows[0]["values"]["shader.instructions"]) and "another" not in done.stderr,
        "afterwards the sampler is free",
    )


def check_overflow() -> None:
    command = subprocess.Popen(
        shlex.split(
            "gputally record -q -o stalled.gtally -s verdict -c shader.groups -- "
            "sh -c 'touch begun; gpu-work steady 4'"
        ),
        stderr=subprocess.PIPE,
        text=True,
    )
    while not Path("begun").exists() and command.poll() is None:
        time.sleep(0.1)
    time.sleep(1.5)
    command.send_signal(signal.SIGSTOP)
    time.sleep(1.5)
    command.send_signal(signal.SIGCONT)
    notes = command.communicate()[1]
    events = json.loads(run("gputally report --by event --format json stalled.gtally").stdout)
    loops = [event for event in events["rows"] if event["label"] == "arithmetic"]
    counts = [event["values"]["shader.groups"] for event in loops]
    reasons = {event.get("missing", {}).get("shader.groups") for event in loops}
    expect(
        reasons == {None, "overflow"}
        and counts.count(None) < 0.6 * len(counts)
        and "gaps" in notes
        and counts[-1] is not None
        and all(abs(percent_off(count, 8192)) <= 1 for count in counts if count is not None)
        and all(event["values"]["gpu.time"] for event in loops),
        f"stalled for 1.5 s: {counts.count(None)} of {len(counts)} dispatches fall in a marked "
        f"gap, and the others count {min(filter(None, counts)):.0f} to "
        f"{max(filter(None, counts)):.0f} of 8192 groups",
    )


def check_program() -> None:
    if not options.program:
        print("skip another's program: name one after --")
        return
    rows, done = stat(
        "--isolate --by event -s verdict -c shader.instructions,shader.groups -- "
        + shlex.join(options.program)
    )
    shaded = [row["values"] for row in rows if row["kind"] in ("draw", "dispatch")]
    dispatches = [row["values"] for row in rows if row["kind"] == "dispatch"]
    expect(
        done.returncode == 0
        and bool(shaded)
        and all(row["shader.instructions"] for row in dispatches),
        f"{shlex.join(options.program)}: {len(rows)} events; its draws and dispatches ran "
        f"{sum(row['shader.instructions'] or 0 for row in shaded):,.0f} instructions in "
        f"{sum(row['shader.groups'] or 0 for row in shaded):,.0f} groups",
    )


CHECKS = {
    check.__name__[len("check_") :]: check
    for check in (
        check_twenty,
        check_bounds,
        check_draws,
        check_short_work,
        check_shader,
        check_bursts,
        check_sensors,
        check_monitor,
        check_trouble,
        check_overflow,
        check_program,
        check_long_run,
    )
}
HERE = Path(__file__).resolve().parent

parser = argparse.ArgumentParser(description=__doc__)
add_arguments(parser, CHECKS)
parser.add_argument("--seconds", type=float, default=60, help="of the long run")
parser.add_argument(
    "--counters",
    default="shader.occupancy,shader.instructions,dram.read_bytes,dram.write_bytes",
    help="of the long run",
)
parser.add_argument("program", nargs="*", help="any Vulkan program, with absolute paths, after --")
options = parser.parse_args()
run_checks(options, CHECKS)
