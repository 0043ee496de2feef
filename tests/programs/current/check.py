#!/usr/bin/env python3
"""Checks that today's programs behave under gputally as they do alone.

Each runs three times on lavapipe, with no network and under the validation layer with its
synchronisation checks: alone, under 'record' and under 'blocks'. A program fails if its results
differ, if a validation message appears that it does not cause alone, if the run is incomplete or
empty, or if 'blocks' lacks a pipeline that 'record' saw at work.

It needs unshare, xvfb-run, node, and a folder made by setup/unpack-programs.sh.
"""

import argparse
import contextlib
import hashlib
import itertools
import json
import os
import re
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

START = Path(__file__).resolve().with_name("start.sh")
VALIDATION_LAYER = "VK_LAYER_KHRONOS_validation"
VALIDATION = {
    "VK_INSTANCE_LAYERS": VALIDATION_LAYER,
    "VK_KHRONOS_VALIDATION_VALIDATE_SYNC": "true",
    # Print messages even if the program has a messenger, and however often they have come.
    "VK_KHRONOS_VALIDATION_DEBUG_ACTION": "VK_DBG_LAYER_ACTION_LOG_MSG",
    "VK_KHRONOS_VALIDATION_ENABLE_MESSAGE_LIMIT": "false",
    "VK_LOADER_DEBUG": "layer",
}
# A message's id, and the function that it is about.
VALIDATION_MESSAGE = re.compile(r"Validation [\w ]+: \[ (\S+) \][^\n]*\n(\w*)")
LOADER_LINE = re.compile(r"^\[Vulkan Loader\]|^[A-Z |]*LAYER: ")
# The loader lists a device's layers from the program down to the driver.
DEVICE_LAYERS = re.compile(r"vkCreateDevice layer callstack.*?<Device>", re.DOTALL)
# A pipeline has exactly one of these.
FIRST_STAGES = {"vertex", "mesh", "compute"}

# It crashes lavapipe 26.2 if a statistics query is open.
PIGLIT_ALWAYS = ["spec/glsl-1.50/execution/geometry/generate-zero-primitives.shader_test"]


@dataclass(frozen=True)
class Workload:
    arguments: tuple[str, ...]  # for start.sh
    results: str = r"RESULT .*"  # finds them in what it prints
    needs_display: bool = False


PROGRAMS = {
    "ggml": Workload(("ggml", "SCALE,SQR,CLAMP,ARGMAX,SUM_ROWS,NORM"), r"  [A-Z_]+\(.*\): .*"),
    "godot": Workload(("godot",), needs_display=True),
    "blender": Workload(("blender",)),
    "dxvk": Workload(("dxvk",)),
    "dawn": Workload(("dawn",)),
}


@dataclass(frozen=True)
class Outcome:
    status: int | None  # None if it hung
    text: str
    results: list[str]

    def ending(self) -> str:
        lines = [line for line in self.text.splitlines() if not LOADER_LINE.search(line)]
        how = "hung" if self.status is None else f"exited with {self.status}"
        return "\n        ".join([how, *lines[-4:]])

    def validation_messages(self) -> set[tuple[str, str]]:
        return set(VALIDATION_MESSAGE.findall(self.text))

    def is_validated_last(self) -> bool:
        stacks = [re.findall(r" (VK_LAYER_\w+)\n", s) for s in DEVICE_LAYERS.findall(self.text)]
        return bool(stacks) and all(stack[-1:] == [VALIDATION_LAYER] for stack in stacks)


@dataclass(frozen=True)
class Verdict:
    faults: list[str]
    events: int = 0
    shaders: int = 0


def differences(alone: Outcome, measured: Outcome) -> Iterator[str]:
    if measured.status != 0:
        yield measured.ending()
        return
    for expected, got in itertools.zip_longest(alone.results, measured.results):
        if expected != got:
            yield f"gave {got!r} for {expected!r}"
            break
    for name, function in sorted(measured.validation_messages() - alone.validation_messages()):
        yield f"new validation message {name} in {function}"
    if not measured.is_validated_last():
        yield "the validation layer was not beneath every other"


def faults_of_run(report: dict[str, Any]) -> Iterator[str]:
    run = report["run"]
    if not run["complete"] or run["lost_events"]:
        yield f"the run is incomplete: {[note['text'] for note in run['notes']]}"
    if not any(row["hash"] and row["values"]["gpu.time"] for row in report["rows"]):
        yield "no pipeline has a time"


def faults_of_counts(
    counting: Outcome, shaders: list[dict[str, Any]], pipelines: list[dict[str, Any]]
) -> Iterator[str]:
    yield from re.findall(r"gputally: warning: (.*)", counting.text)
    # Indirect work may be empty, so only direct work must have run a shader.
    at_work = sum(
        bool(row["values"]["direct.groups"] or row["values"]["direct.vertices"])
        for row in pipelines
    )
    counted = sum(row["pipelines"] for row in shaders if row["stage"] in FIRST_STAGES)
    if counted < max(at_work, 1):
        yield f"it has rows for {counted} pipelines, and 'record' saw {at_work} at work"


@dataclass(frozen=True)
class Runner:
    gputally: Path
    folder: Path
    scratch: Path
    timeout_s: float

    def run(self, workload: Workload, *measuring: str | Path) -> Outcome:
        display = ["xvfb-run", "--auto-servernum", "--server-args=-noreset"]
        command: list[str | Path] = ["unshare", "--map-root-user", "--net"]
        command += display if workload.needs_display else []
        command += [self.gputally, *measuring, "--"] if measuring else []
        command += [START, self.folder, *workload.arguments]
        # The programs keep their settings and caches out of the user's home.
        homes = ("HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_RUNTIME_DIR")
        with subprocess.Popen(
            command,
            env=os.environ | VALIDATION | dict.fromkeys(homes, str(self.scratch)),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            errors="replace",
            process_group=0,
        ) as process:
            try:
                out, err = process.communicate(timeout=self.timeout_s)
            except subprocess.TimeoutExpired:
                return Outcome(None, "", [])
            finally:
                with contextlib.suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)
        return Outcome(process.returncode, out + err, re.findall(workload.results, out))

    def report(self, run: Path) -> Any:
        command: list[str | Path] = [self.gputally, "report", "--format=json", "--top=all", run]
        return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)

    def judge(self, workload: Workload, alone: Outcome) -> Verdict:
        if alone.status != 0 or not alone.results:
            return Verdict([f"alone: {alone.ending()}"])
        with tempfile.TemporaryDirectory(dir=self.scratch) as folder:
            run, counts = Path(folder, "run.gtally"), Path(folder, "blocks.json")
            recording = self.run(workload, "record", "-o", run)
            counting = self.run(workload, "blocks", "--by=shader", "--format=json", "-o", counts)
            report = self.report(run) if run.exists() else None
            shaders = json.loads(counts.read_text())["rows"] if counts.exists() else []
        pipelines = report["rows"] if report else []
        faults = {
            "record": [
                *differences(alone, recording),
                *(faults_of_run(report) if report else ["it wrote no run"]),
            ],
            "blocks": [
                *differences(alone, counting),
                *faults_of_counts(counting, shaders, pipelines),
            ],
        }
        return Verdict(
            [f"{command}: {fault}" for command, found in faults.items() for fault in found],
            sum(row["events"] for row in pipelines),
            len(shaders),
        )

    def judge_piglit(self, test: str) -> Verdict | None:
        """None if the test does not pass alone: zink or lavapipe lacks something."""
        workload = Workload(("piglit", test), r"PIGLIT: .*")
        alone = self.run(workload)
        if not any('"pass"' in result for result in alone.results) or alone.status != 0:
            return None
        verdict = self.judge(workload, alone)
        return Verdict([f"{test}: {f}" for f in verdict.faults], verdict.events, verdict.shaders)


def piglit_tests(folder: Path) -> Iterator[str]:
    """The shader tests that draw or dispatch, shuffled in a way that new tests hardly change."""
    yield from PIGLIT_ALWAYS
    (root,) = folder.glob("usr/lib/*/piglit/tests")
    tests = {str(path.relative_to(root)) for path in root.glob("**/*.shader_test")}
    for test in sorted(
        tests - set(PIGLIT_ALWAYS), key=lambda t: hashlib.sha256(t.encode()).digest()
    ):
        if re.search(rb"^(draw|compute) ", (root / test).read_bytes(), re.MULTILINE):
            yield test


def judge_piglit(runner: Runner, wanted: int, jobs: int) -> Verdict:
    tests = piglit_tests(runner.folder)
    verdicts: list[Verdict] = []
    with ThreadPoolExecutor(jobs) as pool:
        while batch := list(itertools.islice(tests, wanted - len(verdicts))):
            verdicts += filter(None, pool.map(runner.judge_piglit, batch))
    faults = [fault for verdict in verdicts for fault in verdict.faults]
    if len(verdicts) < wanted:
        faults.append(f"only {len(verdicts)} tests pass alone")
    return Verdict(faults, sum(v.events for v in verdicts), sum(v.shaders for v in verdicts))


def parse_arguments() -> argparse.Namespace:
    names = [*PROGRAMS, "piglit"]
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path, help="made by setup/unpack-programs.sh")
    parser.add_argument(
        "names", nargs="*", metavar="name", help=f"only these of {', '.join(names)}"
    )
    parser.add_argument("--gputally", type=Path, default=START.parents[3] / "build/bin/gputally")
    parser.add_argument("--piglit-tests", type=int, default=200, metavar="N")
    parser.add_argument("--timeout", type=float, default=600, help="seconds for one run")
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="piglit's tests at once")
    arguments = parser.parse_intermixed_args()
    if unknown := set(arguments.names) - set(names):
        parser.error(f"there is no program {min(unknown)!r}; choose from {', '.join(names)}")
    if min(arguments.piglit_tests, arguments.jobs) < 1:
        parser.error("--piglit-tests and --jobs must be at least 1")
    if not (arguments.folder / "dxvk/draw").exists():
        parser.error(f"run setup/unpack-programs.sh {arguments.folder} first")
    if not arguments.gputally.is_file():
        parser.error(f"there is no {arguments.gputally}; build it, or name it with --gputally")
    arguments.names = arguments.names or names
    return arguments


def main() -> int:
    arguments = parse_arguments()
    failed = False
    with tempfile.TemporaryDirectory(prefix="gputally-programs-") as scratch:
        runner = Runner(
            arguments.gputally.resolve(),
            arguments.folder.resolve(),
            Path(scratch),
            arguments.timeout,
        )
        for name in arguments.names:
            if name == "piglit":
                verdict = judge_piglit(runner, arguments.piglit_tests, arguments.jobs)
                name = f"{arguments.piglit_tests} of piglit's tests"
            else:
                verdict = runner.judge(PROGRAMS[name], runner.run(PROGRAMS[name]))
            state = "FAILED" if verdict.faults else "passed"
            print(f"{name}: {state}, with {verdict.events} events and {verdict.shaders} shaders")
            print("".join(f"    {fault}\n" for fault in verdict.faults), end="", flush=True)
            failed |= bool(verdict.faults)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
