"""Calls that programs make, at their own sizes and in their own layouts."""

import math
from typing import NamedTuple


class View(NamedTuple):
    """Strides and the offset count elements. A view with a `number` has no axes."""

    shape: tuple[int, ...]
    strides: tuple[int, ...]
    offset: int = 0
    number: float | None = None

    def permuted(self, *axes: int) -> "View":
        return self._replace(
            shape=tuple(self.shape[axis] for axis in axes), strides=tuple(self.strides[axis] for axis in axes)
        )

    def columns(self, start: int, stop: int) -> "View":
        return self._replace(shape=(*self.shape[:-1], stop - start), offset=start * self.strides[-1])

    def __str__(self) -> str:
        return "x".join(map(str, self.shape)) or "a number"


class Case(NamedTuple):
    name: str
    op: str
    dtype: str
    x: View
    y: View
    z: View

    def __str__(self) -> str:
        return f"{self.name}: {self.op} {self.dtype}, {self.x} and {self.y}"


def dense(*shape: int) -> View:
    return View(shape, tuple(math.prod(shape[axis + 1 :]) for axis in range(len(shape))))


def number(value: float) -> View:
    return View((), (), number=value)


def channels_last(images: int, channels: int, side: int) -> View:
    return dense(images, side, side, channels).permuted(0, 3, 1, 2)


def heads_first(batch: int, heads: int, tokens: int, width: int) -> View:
    return dense(batch, tokens, heads, width).permuted(0, 2, 1, 3)


def case(name: str, op: str, dtype: str, x: View, y: View | None = None, z: View | None = None) -> Case:
    """y and z are laid out as x is, unless they are given."""
    return Case(name, op, dtype, x, y or x, z or x)


F16, BF16, F32, F64 = "float16", "bfloat16", "float32", "float64"

SMALL_PROGRAMS = [
    case("decode residual", "add", BF16, dense(1, 4096)),
    case("decode gate", "multiply", BF16, dense(32, 11008)),
    case("bias", "add", F32, dense(64, 10), dense(10)),
    case("bias", "add", F32, dense(128, 256), dense(256)),
    case("bias, f order", "add", F32, dense(256, 128).permuted(1, 0), dense(256)),
    case("softmax", "divide", F32, dense(128, 1000), dense(128, 1)),
    case("weights", "subtract", F32, dense(784, 256)),
    case("lstm gate", "multiply", F32, dense(64, 1024).columns(256, 512), dense(64, 256), dense(64, 256)),
    case("residual", "add", F32, dense(8, 128, 768)),
    case("norm", "divide", F32, dense(8, 128, 768), dense(8, 128, 1)),
    case("mask", "add", F16, dense(8, 12, 128, 128), dense(8, 1, 1, 128)),
    case(
        "rotary half",
        "multiply",
        F16,
        heads_first(1, 32, 512, 128).columns(0, 64),
        dense(512, 64),
        dense(1, 32, 512, 64),
    ),
    case("channel scale", "multiply", F32, dense(8, 512, 7, 7), dense(512, 1, 1)),
    case("channel scale", "multiply", F32, dense(8, 64, 56, 56), dense(64, 1, 1)),
    case("image", "subtract", F32, dense(224, 224, 3), dense(3)),
    case(
        "to planar", "divide", F32, dense(224, 224, 3).permuted(2, 0, 1), dense(3, 1, 1), dense(3, 224, 224)
    ),
    case("point pairs", "subtract", F32, dense(500, 1, 3), dense(1, 500, 3), dense(500, 500, 3)),
    case("symmetrize", "add", F64, dense(300, 300), dense(300, 300).permuted(1, 0)),
    case("gamma", "power", F32, dense(1080, 1920)),
    case("vector", "add", F32, dense(1 << 20)),
    case("vector", "add", F32, dense(1 << 22)),
    case("vector", "power", F32, dense(1 << 14)),
]

GPT2 = [
    case("gpt2 mask", "add", F32, dense(2, 12, 128, 128), dense(2, 1, 128, 128)),
    case("gpt2 scores", "multiply", F32, dense(2, 12, 128, 128), number(0.125)),
    case("gpt2 gelu", "multiply", F32, dense(2, 128, 3072)),
    case("gpt2 positions", "add", F32, dense(2, 128, 768), dense(1, 128, 768)),
    case("gpt2 residual", "add", F32, dense(2, 128, 768)),
    case("gpt2 gelu", "multiply", F32, dense(2, 128, 3072), number(math.sqrt(2 / math.pi))),
    case("gpt2 gelu", "add", F32, dense(2, 128, 3072), number(1)),
]

LLAMA = [
    case("llama residual", "add", BF16, dense(1, 64, 2048)),
    case("llama rotary", "multiply", BF16, dense(1, 32, 64, 64), dense(1, 1, 64, 64)),
    case("llama norm", "multiply", F32, dense(1, 64, 2048), dense(1, 64, 1)),
    case("llama cosines", "multiply", F32, dense(1, 64, 64), number(1)),
    case("llama rotary", "add", BF16, heads_first(1, 32, 64, 64), dense(1, 32, 64, 64)),
    case("llama angles", "multiply", F32, dense(1, 64, 1), dense(32), dense(1, 64, 32)),
    case("llama mask", "add", BF16, dense(1, 32, 64, 64), dense(1, 1, 64, 64)),
]

CONVNEXT = [
    *(
        case("convnext scale", "multiply", F32, dense(channels), image, image)
        for channels, side in ((96, 56), (192, 28), (384, 14), (768, 7))
        for image in [dense(2, side, side, channels)]
    ),
    *(
        case("convnext residual", "add", F32, channels_last(2, channels, side))
        for channels, side in ((192, 28), (384, 14), (768, 7))
    ),
]

# These have the sizes of other models, and show whether a gain on the calls above carries over.
OTHER_MODELS = [
    case("vit positions", "add", F32, dense(4, 197, 384), dense(1, 197, 384)),
    case("vit softmax", "divide", F32, dense(1, 6, 197, 197), dense(1, 6, 197, 1)),
    case("vit scores", "multiply", F16, dense(1, 12, 197, 197), number(0.125)),
    case("swin bias", "add", F32, dense(64, 3, 49, 49), dense(1, 3, 49, 49)),
    case("swin softmax", "subtract", F32, dense(16, 6, 49, 49), dense(16, 6, 49, 1)),
    case("mobilenet gate", "multiply", F32, dense(1, 672, 14, 14), dense(1, 672, 1, 1)),
    case("mobilenet gate", "multiply", F16, dense(4, 960, 5, 5), dense(4, 960, 1, 1)),
    case("resnet residual", "add", F32, dense(1, 256, 14, 14)),
    case("whisper bias", "add", F32, dense(1, 384, 1500), dense(384, 1)),
    case("whisper window", "multiply", F32, dense(300, 400), dense(400)),
    case("router weights", "divide", F32, dense(2048, 8), dense(2048, 1)),
    case("gru gate", "add", F32, dense(32, 1536).columns(512, 1024), dense(32, 512), dense(32, 512)),
    case("boxes", "multiply", F32, dense(8400, 4), dense(8400, 1)),
    case("particles", "divide", F64, dense(20000, 3), dense(20000, 1)),
    case("features", "subtract", F64, dense(5000, 30), dense(30)),
    case("kernel matrix", "multiply", F64, dense(400, 1), dense(400), dense(400, 400)),
]

SETS = {"everyday": SMALL_PROGRAMS + GPT2 + LLAMA + CONVNEXT, "other-models": OTHER_MODELS}
