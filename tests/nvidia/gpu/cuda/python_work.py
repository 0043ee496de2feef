#!/usr/bin/env python3
"""CUDA work in PyTorch, Triton and JAX, for verify_cuda.py and for the benchmark of overhead."""

import contextlib
import json
import multiprocessing
import os
import statistics
import sys
import time
from collections.abc import Callable
from typing import Any

STEPS = 10
RUNS_IN_A_TURN = 2


def make_step() -> Callable[[], None]:
    """A training step of a transformer with six layers."""
    import torch

    torch.manual_seed(0)
    with torch.device("cuda"):
        layer = torch.nn.TransformerEncoderLayer(1024, 16, 4096, batch_first=True, dropout=0.0)
        model = torch.nn.TransformerEncoder(layer, 6, enable_nested_tensor=False).bfloat16()
        batch = torch.randn(32, 512, 1024, dtype=torch.bfloat16)
    optimizer = torch.optim.SGD(model.parameters(), 1e-4)

    def step() -> None:
        with torch.cuda.nvtx.range("forward"):
            loss = model(batch).float().square().mean()
        with torch.cuda.nvtx.range("backward"):
            loss.backward()
        with torch.cuda.nvtx.range("update"):
            optimizer.step()
            optimizer.zero_grad()

    return step


def own_profiler(is_on: bool) -> Any:
    import torch

    activities = [torch.profiler.ProfilerActivity.CUDA]
    return torch.profiler.profile(activities=activities) if is_on else contextlib.nullcontext()


def train(profiler: str = "") -> None:
    """With torch.profiler, prints each kernel's name and nanoseconds, in order."""
    import torch

    step = make_step()
    for _ in range(STEPS):
        step()
    torch.cuda.synchronize()
    with own_profiler(bool(profiler)) as profile:
        for _ in range(STEPS):
            with torch.cuda.nvtx.range("step"):
                step()
        torch.cuda.synchronize()
    if profile:
        events = sorted(profile.events(), key=lambda each: each.time_range.start)
        on_gpu = [each for each in events if each.device_type == torch.autograd.DeviceType.CUDA]
        kernels = [each for each in on_gpu if not each.name.startswith(("Memcpy", "Memset"))]
        json.dump([(each.name, each.device_time * 1000) for each in kernels], sys.stdout)


def time_work(work: Callable[[], None]) -> float:
    import torch

    start = time.perf_counter()
    work()
    torch.cuda.synchronize()
    return time.perf_counter() - start


def serve(profiler: str = "") -> None:
    """Runs the work that each line names, and answers with its seconds. The first run of a turn
    only wakes the process and its context."""
    import torch

    small = torch.ones(1024, device="cuda")

    def launch(count: int = 5000) -> None:
        for _ in range(count // 10):
            with torch.cuda.nvtx.range("ten"):
                for _ in range(10):
                    small.add_(1)

    launch(10)
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        launch(1000)
    step = make_step()

    def steps() -> None:
        for _ in range(5):
            step()

    works = {"step": step, "steps": steps, "launches": launch, "graph": graph.replay}
    with own_profiler(bool(profiler)):
        for line in sys.stdin:
            seconds = [time_work(works[line.strip()]) for _ in range(1 + RUNS_IN_A_TURN)]
            print("seconds", statistics.mean(seconds[1:]), flush=True)
        os._exit(0)  # torch.profiler would take minutes over its records


def product() -> None:
    import torch

    matrix = torch.randn(32768, 8192, dtype=torch.bfloat16, device="cuda")
    square = matrix[:8192]
    print((matrix @ matrix.T).shape, (square @ square).shape)


def count_up(count: int) -> float:
    import torch

    total = torch.zeros(1, device="cuda")
    for _ in range(count):
        total.add_(1)
    return float(total)


def pool() -> None:
    with multiprocessing.get_context("spawn").Pool(2) as workers:
        print(workers.map(count_up, [100, 200]))


def jax_product() -> None:
    import jax

    function = jax.jit(lambda matrix: jax.numpy.tanh(matrix @ matrix).sum())
    matrix = jax.numpy.ones((2048, 2048))
    print([float(function(matrix)) for _ in range(STEPS)][-1])


if __name__ == "__main__":
    works: list[Callable[..., None]] = [train, serve, product, pool, jax_product]
    {work.__name__: work for work in works}[sys.argv[1]](*sys.argv[2:])
