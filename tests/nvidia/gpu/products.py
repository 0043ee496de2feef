#!/usr/bin/env python3
"""The matrix products of a llama model in PyTorch, for Nsight Compute; see docs/nvidia.md."""

import torch

SHAPES = [(14336, 4096), (4096, 14336), (4096, 4096), (32000, 4096)]
GROUP = 32  # weights that share a scale, as in Q4_0


def multiply(rows: int, columns: int) -> None:
    nibbles = torch.randint(0, 256, (rows, columns // 2), dtype=torch.uint8, device="cuda")
    packed = torch._convert_weight_to_int4pack(nibbles, 8)
    scales = torch.rand(columns // GROUP, rows, 2, dtype=torch.bfloat16, device="cuda")
    vector = torch.randn(1, columns, dtype=torch.bfloat16, device="cuda")
    weights = torch.randn(rows, columns, dtype=torch.half, device="cuda")
    batch = torch.randn(512, columns, dtype=torch.half, device="cuda")
    for is_warm in False, True:
        if is_warm:
            torch.cuda.profiler.start()
        torch._weight_int4pack_mm(vector, packed, GROUP, scales)
        torch.mm(batch, weights.T)
        torch.cuda.synchronize()
    torch.cuda.profiler.stop()


for shape in SHAPES:
    multiply(*shape)
