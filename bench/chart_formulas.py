#!/usr/bin/env python3
"""Draws the runs that race_formulas.py saved side by side: steady speed above, and the first call below."""

import argparse
import importlib
import json
from pathlib import Path
from typing import Any

DYAD_COLOUR = "#2a78b5"


def draw_gains(axes: Any, run: dict[str, Any]) -> None:
    sizes = sorted({row["size"] for row in run["rows"]})
    for size, marker in zip(sizes, "oxs^", strict=False):
        rows = [row for row in run["rows"] if row["size"] == size]
        gains = [row["gain"] for row in rows]
        label = f"{size:,}"
        axes.scatter(gains, [row["formula"] for row in rows], marker=marker, label=label)
    axes.axvline(1, color="black", linewidth=0.8)
    axes.set_xscale("log")
    axes.minorticks_off()
    axes.set_xticks([0.25, 0.5, 1, 2, 4, 8], labels=["0.25", "0.5", "1", "2", "4", "8"])
    axes.set(title=run["device"], xlabel="best peer's time / Dyad's (1 is a tie)")
    axes.grid(axis="y", alpha=0.3)
    axes.legend(title="elements", loc="lower right", fontsize="small", handletextpad=0)


def draw_first_calls(axes: Any, run: dict[str, Any]) -> None:
    colours = [DYAD_COLOUR if name == "Dyad" else "grey" for name in run["first"]]
    bars = axes.barh(list(run["first"]), [seconds * 1e3 for seconds in run["first"].values()], color=colours)
    axes.bar_label(bars, fmt="%.1f", padding=3)
    axes.margins(x=0.25)
    axes.set(xlabel="median first call, ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runs", type=Path, nargs="+")
    parser.add_argument("--chart", type=Path, default=Path("build/formulas.svg"))
    options = parser.parse_args()

    pyplot = importlib.import_module("matplotlib.pyplot")
    pyplot.rcParams.update({"svg.fonttype": "none", "axes.spines.top": False, "axes.spines.right": False})
    count = len(options.runs)
    figure, (above, below) = pyplot.subplots(
        2, count, figsize=(3.8 * count, 5.4), height_ratios=[4, 1], layout="constrained", squeeze=False
    )
    for column, path in enumerate(options.runs):
        run = json.loads(path.read_text())
        draw_gains(above[column], run)
        draw_first_calls(below[column], run)
    figure.savefig(options.chart)


if __name__ == "__main__":
    main()
