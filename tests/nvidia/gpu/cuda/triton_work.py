#!/usr/bin/env python3
"""Two Triton kernels. The time of `iterate` follows the argument, and that of `scale` does not."""

import sys

import torch
import triton
import triton.language as tl

BLOCK = 1024


@triton.jit  # type: ignore[untyped-decorator]
def iterate(data: tl.tensor, rounds: tl.constexpr, block: tl.constexpr) -> None:
    places = data + tl.program_id(0) * block + tl.arange(0, block)
    values = tl.load(places)
    for _ in range(rounds):
        values = tl.sin(values) + 0.5
    tl.store(places, values)


@triton.jit  # type: ignore[untyped-decorator]
def scale(data: tl.tensor, block: tl.constexpr) -> None:
    places = data + tl.program_id(0) * block + tl.arange(0, block)
    tl.store(places, tl.load(places) * 0.5)


numbers = torch.ones(1 << 25, device="cuda")
for _ in range(50):
    iterate[(len(numbers) // BLOCK,)](numbers, int(sys.argv[1]), BLOCK)
    scale[(len(numbers) // BLOCK,)](numbers, BLOCK)
torch.cuda.synchronize()
