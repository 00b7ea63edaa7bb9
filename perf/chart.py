"""Draws the README's chart: the speed-up on every matrix, for the main operations."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from statistics import geometric_mean

from results import GPU, GROUPS, Results, cpu

OPERATIONS = {
    "segmented_merge": "Segmented merge",
    "spgemm": "SpGEMM",
    "transpose": "Transpose",
    "add": "Add",
    "assemble": "Assembly",
    "spmv": "SpMV",
    "spmm": "SpMM, planned",
    "row_dots": "Row dots",
    "color_fast": "Coloring, fast",
}
WIDTH, LEFT, RIGHT, ROW = 720, 128, 590, 22
MEAN_COLUMN, LOSS_COLUMN = 644, 712
# There is no background, and these have a contrast of about 4 against both white and near black.
INK, WIN, LOSS = "#737b85", "#2f81d8", "#d9580d"


@dataclass(frozen=True)
class Dot:
    speedup: float
    is_latency: bool


@dataclass(frozen=True)
class Axis:
    """Logarithmic, between two powers of 2."""

    lowest: int
    highest: int

    def x(self, speedup: float) -> float:
        return LEFT + (RIGHT - LEFT) * (math.log2(speedup) - self.lowest) / (self.highest - self.lowest)


def rows_of(results: Results, place: str) -> dict[str, list[Dot]]:
    rows = {
        label: [
            Dot(speedup, case.is_latency())
            for _, case in sorted(results.of(op, place).items())
            if case.group in GROUPS and (speedup := case.speedup(case.rivals()))
        ]
        for op, label in OPERATIONS.items()
    }
    return {label: dots for label, dots in rows.items() if dots}


def panels_of(results: Results) -> dict[str, dict[str, list[Dot]]]:
    """The GPU, and the CPU with the most threads, as far as they were measured."""
    threads = sorted({run["threads"] for run in results.runs}, reverse=True)
    cpus = [cpu(count) for count in threads if rows_of(results, cpu(count))]
    return {place: rows for place in (GPU, *cpus[:1]) if (rows := rows_of(results, place))}


def text(x: float, y: float, words: str, anchor: str = "end", weight: str = "normal") -> str:
    style = f'text-anchor="{anchor}" font-weight="{weight}"'
    return f'<text x="{x:.0f}" y="{y + 4:.0f}" {style}>{escape(words)}</text>'


def vertical(x: float, top: float, bottom: float, width: float, opacity: float = 1) -> str:
    return f'<path d="M{x:.1f} {top}V{bottom}" stroke="{INK}" stroke-width="{width}" opacity="{opacity}"/>'


def circle(x: float, y: float, dot: Dot) -> str:
    color = LOSS if dot.speedup < 1 else WIN
    paint = f'fill="none" stroke="{color}"' if dot.is_latency else f'fill="{color}"'
    return f'<circle cx="{x:.1f}" cy="{y}" r="2.8" {paint}/>'


def row(axis: Axis, y: int, label: str, dots: Sequence[Dot]) -> list[str]:
    losses = sum(dot.speedup < 1 for dot in dots)
    shapes = [text(LEFT - 10, y, label), text(LOSS_COLUMN, y, f"{losses} of {len(dots)}")]
    # Neighbours go on different levels, so that none hides another.
    ordered = sorted(dots, key=lambda dot: dot.speedup)
    shapes += [circle(axis.x(dot.speedup), y + (0, -5, 5)[i % 3], dot) for i, dot in enumerate(ordered)]
    if large := [dot.speedup for dot in dots if not dot.is_latency]:
        mean = geometric_mean(large)
        shapes += [
            vertical(axis.x(mean), y - 10, y + 10, 3),
            text(MEAN_COLUMN, y, f"{mean:.2f}×", weight="bold"),
        ]
    return shapes


def panel(axis: Axis, top: int, place: str, rows: dict[str, list[Dot]]) -> list[str]:
    """Takes two rows more than it has operations."""
    bottom = top + ROW * len(rows) + ROW // 2
    shapes = [
        text(4, top, f"{place}: speed-up over the fastest peer", "start", "bold"),
        text(MEAN_COLUMN, top, "Mean"),
        text(LOSS_COLUMN, top, "Losses"),
    ]
    for power in range(axis.lowest, axis.highest + 1):
        x = axis.x(2.0**power)
        label = f"{2**power}×" if power >= 0 else f"1/{2**-power}"
        shapes += [
            vertical(x, top + ROW // 2, bottom, 1, 1 if power == 0 else 0.25),
            text(x, bottom + 9, label, "middle"),
        ]
    for i, (label, dots) in enumerate(rows.items(), 1):
        if i % 2:
            shapes.append(
                f'<path d="M0 {top + ROW * i}h{WIDTH}" stroke="{INK}" stroke-width="{ROW}" opacity="0.08"/>'
            )
        shapes += row(axis, top + ROW * i, label, dots)
    return shapes


def legend(y: int, dots: Sequence[Dot]) -> list[str]:
    shapes = [
        circle(LEFT, y, Dot(1, False)),
        text(LEFT + 8, y, "a matrix", "start"),
        circle(LEFT + 80, y, Dot(0, False)),
        text(LEFT + 88, y, "a loss", "start"),
        vertical(LEFT + 145, y - 7, y + 7, 3),
        text(LEFT + 153, y, "geometric mean", "start"),
    ]
    if any(dot.is_latency for dot in dots):
        shapes += [
            circle(LEFT + 275, y, Dot(1, True)),
            text(LEFT + 283, y, "too quick to count in the mean", "start"),
        ]
    return shapes


def chart(results: Results) -> str:
    """An SVG picture that depends on the results alone."""
    panels = panels_of(results)
    dots = [dot for rows in panels.values() for dots in rows.values() for dot in dots]
    powers = [math.log2(dot.speedup) for dot in dots]
    axis = Axis(math.floor(min([-1, *powers])), math.ceil(max([1, *powers])))
    shapes, y = [], ROW // 2
    for place, rows in panels.items():
        shapes += panel(axis, y, place, rows)
        y += ROW * (len(rows) + 2)
    shapes += (
        legend(y, dots) if dots else [text(4, y, "No main operation was timed against a peer.", "start")]
    )
    height = y + ROW // 2
    head = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" '
        f'viewBox="0 0 {WIDTH} {height}" font-family="sans-serif" font-size="12" fill="{INK}">'
    )
    return "\n".join([head, *shapes, "</svg>\n"])
