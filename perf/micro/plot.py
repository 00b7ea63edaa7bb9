#!/usr/bin/env python3
"""Draws the tables that riffle-micro prints, one row of panels for each backend. Needs Matplotlib."""

from __future__ import annotations

import argparse
import csv
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path

from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.figure import Figure

Points = dict[float, float]
Results = dict[str, dict[str, Points]]  # By benchmark, then by series.


def read(tables: Sequence[Path]) -> dict[str, Results]:
    backends: dict[str, Results] = defaultdict(lambda: defaultdict(lambda: defaultdict(dict)))
    for table in tables:
        with table.open(newline="") as file:
            for row in csv.DictReader(file, delimiter="\t"):
                backends[row["backend"]][row["benchmark"]][row["series"]][float(row["x"])] = float(row["y"])
    return backends


def draw(axes: Axes, points: Points, label: str, scale: float = 1) -> None:
    axes.plot(list(points), [scale * y for y in points.values()], marker=".", label=label)


def merge_against_sort(panels: Sequence[Axes], results: Results) -> None:
    for axes, name in zip(panels, ("segments of 1024", "segments of 65536"), strict=False):
        draw(axes, results[name]["rounds"], "merge by rounds")
        draw(axes, results[name]["sort"], "sort of random keys")
        draw(axes, results[name]["tiles"], "merge by tiles")
        axes.set(title=name, xlabel="entries in a run", ylabel="ms", xscale="log", yscale="log")
    draw(panels[2], results["sizes"]["even"], "equal segments")
    panels[2].axhline(results["skew"]["power law"][8], linestyle="--", label="power-law mix")
    panels[2].set(title="eight runs to a segment", xlabel="entries in a segment", ylabel="ms", xscale="log")
    panels[2].set_ylim(bottom=0)


def each_round(panels: Sequence[Axes], results: Results) -> None:
    series = results["rounds"]
    draw(panels[0], series["active"], "lanes that merge", scale=100)
    draw(panels[1], series["bytes moved"], "read and written", scale=1e-6)
    draw(panels[1], series["bytes merged"], "of runs that have a partner", scale=1e-6)
    draw(panels[2], series["ms"], "one round")
    panels[2].axhline(series["tiles ms"][0], linestyle="--", label="the whole merge by tiles")
    for axes, unit in zip(panels, ("%", "MB", "ms"), strict=True):
        axes.set(title="power-law numbers of runs", xlabel="round", ylabel=unit)
        axes.set_ylim(bottom=0)


def save(path: Path, backends: dict[str, Results], row: Callable[[Sequence[Axes], Results], None]) -> None:
    figure = Figure(figsize=(12, 3.2 * len(backends)), layout="constrained")
    for index, (backend, results) in enumerate(backends.items()):
        panels = [figure.add_subplot(len(backends), 3, 3 * index + column) for column in (1, 2, 3)]
        row(panels, results)
        for axes in panels:
            axes.set_title(f"{backend}: {axes.get_title()}")
            axes.legend()
    figure.savefig(path, metadata={"Date": None})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="+", type=Path, help="output of riffle-micro")
    parser.add_argument("--into", type=Path, default=Path(), help="the folder for the two SVG files")
    arguments = parser.parse_args()
    rcParams["svg.fonttype"] = "none"  # Text stays text, which keeps the files small.
    backends = read(arguments.tables)
    save(arguments.into / "merge-against-sort.svg", backends, merge_against_sort)
    save(arguments.into / "rounds.svg", backends, each_round)


if __name__ == "__main__":
    main()
