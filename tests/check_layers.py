#!/usr/bin/env python3
"""Fails if a file includes one of a higher layer, if one device's code includes the other's, or if x86's
intrinsics stray from their files."""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# A file belongs to the first layer whose pattern it matches.
LAYERS = {
    "values": r"include/dyad/(dyad|op_numbers|error|device|layout|op_info|reduction)\.h$",
    "classes": r"include/(ops/ops|loops/(pairwise|scalar|broadcast|legacy_(call|sup))\w*)\.h",
    "ops": r"include/ops/",
    "plan": r"include/loops/(plan/|row_kernel|legacy_ops|entry|cuda/stream_type)",
    "engine": r"src/(engine|fusion)/",
    "cpu": r"src/cpu/",
    "cuda": r"src/cuda/|include/loops/cuda/",
    "public": r"include/dyad/",
    "entries": r"src/(api|array|formula|npy)/",
    "command": r"src/cli/",
    "java": r"java/",
    "python": r"python/",
}
SHARED = {"values", "ops", "plan"}
MAY_INCLUDE = {
    "values": {"ops", "plan"},
    "ops": set(),
    "plan": SHARED,
    "engine": SHARED,
    "cpu": SHARED | {"engine"},
    "cuda": SHARED | {"engine"},
    "classes": SHARED | {"cuda"},
    "public": SHARED | {"classes"},
    "entries": SHARED | {"engine", "cpu", "cuda", "public"},
    "command": SHARED | {"public"},
    "java": SHARED | {"public"},
    "python": SHARED | {"public"},
}
X86_INTRINSIC = r"\b(_mm\d*_\w+|__m\d+\w*|__builtin_(ia32|cpu)_\w+)"
FILES_FOR_X86 = {"processor.h", "totals.h", "vector_avx2.h", "vector_avx512.h"}


def layer_of(path: Path) -> str:
    name = str(path.resolve().relative_to(ROOT))
    return next(layer for layer, pattern in LAYERS.items() if re.match(pattern, name))


FOLDERS = ["include", "src", "java/*/src/main/cpp", "python/src"]
paths = [path for folder in FOLDERS for path in ROOT.glob(f"{folder}/**/*.*")]
checked = 0
wrong = [f"no file is in the layer {layer}" for layer in LAYERS.keys() - map(layer_of, paths)]
for path in paths:
    if path.name not in FILES_FOR_X86 and (intrinsic := re.search(X86_INTRINSIC, path.read_text())):
        wrong.append(f"{path} uses {intrinsic[0]}")
    for name in re.findall(r'^#include [<"](.*)[>"]', path.read_text(), re.M):
        for included in filter(
            Path.is_file, [ROOT / "include" / name, ROOT / "src" / name, path.parent / name]
        ):
            checked += 1
            if layer_of(included) not in MAY_INCLUDE[layer_of(path)] | {layer_of(path)}:
                wrong.append(f"{path} ({layer_of(path)}) includes {name} ({layer_of(included)})")
print(f"{checked} includes, {len(wrong)} wrong", *wrong, sep="\n")
sys.exit(1 if wrong or checked == 0 else 0)
