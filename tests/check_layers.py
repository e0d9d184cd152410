#!/usr/bin/env python3
"""Fails if a file includes one of a higher layer, or if one device's code includes the other's."""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# A file belongs to the first layer whose pattern it matches, and otherwise to the interfaces.
LAYERS = {
    "ops": r"include/(ops/(?!ops\.h)|loops/legacy_ops\.h)",
    "cpu": r"src/cpu/",
    "cuda": r"src/cuda/|include/dyad/detail/cuda/",
    "core": r"src/core/|include/dyad/((dyad|error|float16)\.h$|detail/(?!any_view|calls|typed_calls|legacy))",
}
MAY_INCLUDE = {
    "ops": {"ops"},
    "core": {"ops", "core"},
    "cpu": {"ops", "core", "cpu"},
    "cuda": {"ops", "core", "cuda"},
}


def layer_of(path):
    name = str(path.relative_to(ROOT))
    return next((layer for layer, pattern in LAYERS.items() if re.match(pattern, name)), "interfaces")


checked, wrong = 0, []
for path in [*ROOT.glob("include/**/*.*"), *ROOT.glob("src/**/*.*")]:
    if layer_of(path) not in MAY_INCLUDE:
        continue
    for name in re.findall(r'^#include [<"](.*)[>"]', path.read_text(), re.M):
        for included in filter(Path.is_file, [ROOT / "include" / name, ROOT / "src" / name]):
            checked += 1
            if layer_of(included) not in MAY_INCLUDE[layer_of(path)]:
                wrong.append(f"{path} ({layer_of(path)}) includes {name} ({layer_of(included)})")
print(f"{checked} includes, {len(wrong)} wrong", *wrong, sep="\n")
sys.exit(1 if wrong or checked == 0 else 0)
