#!/usr/bin/env python3
"""Writes a GGUF model of random Q4_0 weights, for llama-bench.

Its speed is that of a trained model of the same shape. The default is 8 layers of Llama 3 8B's
size, 1.1 GB. A tiny one: --layers 2 --embedding 256 --feed-forward 512 --heads 4 --kv-heads 2
--vocabulary 512
"""

import argparse
import math
import random
import struct
import sys
from pathlib import Path
from typing import BinaryIO, NamedTuple

GGUF_VERSION = 3
ALIGNMENT = 32
VALUE_UINT32, VALUE_FLOAT32, VALUE_STRING = 4, 6, 8
TENSOR_F32, TENSOR_Q4_0 = 0, 2
BLOCK_WEIGHTS = 32
BLOCK_BYTES = 18
# Small enough to keep the activations finite.
BLOCK_SCALE = 0.003
# Matrices repeat this many blocks. It is prime, so that neighbouring rows differ.
POOL_BLOCKS = 10007

SHAPE = {
    "layers": 8,
    "embedding": 4096,
    "feed-forward": 14336,
    "heads": 32,
    "kv-heads": 8,
    "vocabulary": 32000,
}


class Tensor(NamedTuple):
    name: str
    dimensions: tuple[int, ...]

    @property
    def is_norm(self) -> bool:
        return len(self.dimensions) == 1

    @property
    def size_bytes(self) -> int:
        weights = math.prod(self.dimensions)
        return weights * 4 if self.is_norm else weights // BLOCK_WEIGHTS * BLOCK_BYTES


def list_tensors(shape: argparse.Namespace) -> list[Tensor]:
    width = shape.embedding
    kv_width = width // shape.heads * shape.kv_heads
    layer = {
        "attn_norm": (width,),
        "attn_q": (width, width),
        "attn_k": (width, kv_width),
        "attn_v": (width, kv_width),
        "attn_output": (width, width),
        "ffn_norm": (width,),
        "ffn_gate": (width, shape.feed_forward),
        "ffn_up": (width, shape.feed_forward),
        "ffn_down": (shape.feed_forward, width),
    }
    return [
        Tensor("token_embd", (width, shape.vocabulary)),
        Tensor("output_norm", (width,)),
        Tensor("output", (width, shape.vocabulary)),
        *(Tensor(f"blk.{i}.{name}", layer[name]) for i in range(shape.layers) for name in layer),
    ]


def list_metadata(shape: argparse.Namespace) -> dict[str, str | float | int]:
    return {
        "general.architecture": "llama",
        "tokenizer.ggml.model": "none",
        "llama.attention.layer_norm_rms_epsilon": 1e-5,
        "llama.context_length": 8192,
        "llama.embedding_length": shape.embedding,
        "llama.block_count": shape.layers,
        "llama.feed_forward_length": shape.feed_forward,
        "llama.attention.head_count": shape.heads,
        "llama.attention.head_count_kv": shape.kv_heads,
        "llama.rope.dimension_count": shape.embedding // shape.heads,
        "llama.vocab_size": shape.vocabulary,
    }


def pack_string(text: str) -> bytes:
    encoded = text.encode()
    return struct.pack("<Q", len(encoded)) + encoded


def pack_value(value: str | float | int) -> bytes:
    if isinstance(value, str):
        return struct.pack("<I", VALUE_STRING) + pack_string(value)
    if isinstance(value, float):
        return struct.pack("<If", VALUE_FLOAT32, value)
    return struct.pack("<II", VALUE_UINT32, value)


def padding(size_bytes: int) -> bytes:
    return bytes(-size_bytes % ALIGNMENT)


def pack_header(metadata: dict[str, str | float | int], tensors: list[Tensor]) -> bytes:
    header = bytearray(b"GGUF" + struct.pack("<IQQ", GGUF_VERSION, len(tensors), len(metadata)))
    for key, value in metadata.items():
        header += pack_string(key) + pack_value(value)
    offset = 0
    for tensor in tensors:
        rank = len(tensor.dimensions)
        kind = TENSOR_F32 if tensor.is_norm else TENSOR_Q4_0
        header += pack_string(f"{tensor.name}.weight")
        header += struct.pack(f"<I{rank}QIQ", rank, *tensor.dimensions, kind, offset)
        offset += tensor.size_bytes + len(padding(tensor.size_bytes))
    return bytes(header) + padding(len(header))


def write_weights(file: BinaryIO, tensors: list[Tensor]) -> None:
    generator = random.Random(1)
    blocks = b"".join(
        struct.pack("<e", generator.choice([-BLOCK_SCALE, BLOCK_SCALE]))
        + generator.randbytes(BLOCK_WEIGHTS // 2)
        for _ in range(POOL_BLOCKS)
    )
    for tensor in tensors:
        pattern = struct.pack("<f", 1) if tensor.is_norm else blocks
        repeats, rest = divmod(tensor.size_bytes, len(pattern))
        file.writelines([pattern] * repeats + [pattern[:rest], padding(tensor.size_bytes)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path, metavar="OUT", help="the file to write")
    for name, size in SHAPE.items():
        parser.add_argument(f"--{name}", type=int, default=size, metavar="N", help=f"({size})")
    shape = parser.parse_args()
    if any(getattr(shape, name.replace("-", "_")) < 1 for name in SHAPE):
        parser.error("every size must be at least 1")
    if shape.embedding % BLOCK_WEIGHTS or shape.feed_forward % BLOCK_WEIGHTS:
        parser.error(f"--embedding and --feed-forward must be multiples of {BLOCK_WEIGHTS}")
    if shape.embedding % shape.heads or shape.heads % shape.kv_heads:
        parser.error("--embedding must be a multiple of --heads, and that of --kv-heads")

    tensors = list_tensors(shape)
    try:
        with shape.out.open("wb") as file:
            file.write(pack_header(list_metadata(shape), tensors))
            write_weights(file, tensors)
    except OSError as error:
        sys.exit(f"cannot write {shape.out}: {error.strerror}")


if __name__ == "__main__":
    main()
