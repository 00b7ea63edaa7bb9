"""Reads the journals of scripts/bench, and the figures recorded for codes that it does not run."""

from __future__ import annotations

import csv
import json
import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from statistics import geometric_mean, median
from typing import Any

RECORDED_CARD = "H100 80GB HBM3"
LATENCY_MS = 0.03  # A case in which every side is quicker than this measures the launch, not the kernel.
GROUPS = ("generated", "real")
GENERATED = {"stencil7", "stencil27", "elasticity", "road", "uniform", "circuit", "rmat16", "rmat21", "text"}
DIMACS = """DSJC500.5 DSJC1000.1 le450_15a le450_25c flat300_28_0 myciel7 queen8_8 school1 fpsol2.i.1 miles1000
    wap05a"""
GPU = "GPU"
COUNTED = {"colpack", "greedy-natural", "greedy-largest-first"}  # Sequential codes, there for their colors.
# An operation that runs alone is set against the peers of another.
BORROWS = {
    "spgemm_merge": "spgemm",
    "transpose_merge": "transpose",
    "segmented_merge_rounds": "segmented_merge",
    "color_fast_checked": "color_fast",
    "color_best_quick": "color_fast",
    "color_random": "color_fast",
    "color_distance2_best": "color_distance2",
    "color_columns_best": "color_columns",
}


@dataclass(frozen=True)
class Time:
    """One contender's result: measured in this run, or recorded earlier."""

    name: str
    ms: float
    colors: int | None = None
    floor_ms: float = 0
    plan_ms: float | None = None
    traffic_ms: float | None = None
    reads_saved: float | None = None
    is_cold: bool = False


@dataclass
class Case:
    """One operation on one matrix, on the GPU or on the CPU with one number of threads."""

    matrix: str
    group: str
    entries: int
    riffle: list[Time] = field(default_factory=list)  # The first is the one set against the peers.
    peers: list[Time] = field(default_factory=list)
    recorded: list[Time] = field(default_factory=list)
    failures: dict[str, str] = field(default_factory=dict)

    def is_latency(self) -> bool:
        return all(time.ms < LATENCY_MS for time in [*self.riffle[:1], *self.peers])

    def rivals(self, *names: str) -> list[Time]:
        """The peers and recorded codes whose names start with one of these, or all of them."""
        return [time for time in [*self.peers, *self.recorded] if time.name.startswith(names or "")]

    def speedup(self, rivals: Sequence[Time]) -> float | None:
        return min(rival.ms for rival in rivals) / self.riffle[0].ms if self.riffle and rivals else None

    def over_floor(self) -> float | None:
        return (
            self.riffle[0].ms / self.riffle[0].floor_ms if self.riffle and self.riffle[0].floor_ms else None
        )


@dataclass
class Results:
    runs: list[dict[str, Any]] = field(default_factory=list)
    # By operation and place, then by matrix. A later journal's case replaces an earlier one's.
    cases: dict[tuple[str, str], dict[str, Case]] = field(default_factory=lambda: defaultdict(dict))
    # The sequential codes' results, by kind of coloring, matrix and name.
    counted: dict[tuple[str, str, str], Time] = field(default_factory=dict)
    skipped: dict[tuple[str, str], set[str]] = field(default_factory=lambda: defaultdict(set))
    checksums: dict[tuple[str, str], list[str]] = field(default_factory=lambda: defaultdict(list))
    color_scale: float | None = None  # From the recorded card to this one.

    def of(self, op: str, place: str) -> dict[str, Case]:
        """The cases that have a time of Riffle's."""
        return {matrix: case for matrix, case in self.cases.get((op, place), {}).items() if case.riffle}


def cpu(threads: int) -> str:
    return f"CPU, {threads} thread{'s' * (threads > 1)}"


def short_name(matrix: str) -> str:
    return Path(matrix).name.partition(".mtx")[0].removesuffix(".tar.gz").removesuffix("_pattern")


def group_of(matrix: str) -> str:
    if short_name(matrix) in DIMACS.split():
        return "DIMACS"
    if "." in matrix:
        return "real"
    return "generated" if matrix in GENERATED else "other"


def coloring_kind(op: str) -> str:
    return next((kind for kind in ("distance2", "columns") if kind in op), "distance1")


def add_outcome(results: Results, outcome: dict[str, Any], run: dict[str, Any], host_scale: float) -> None:
    op, matrix = outcome["op"], short_name(outcome["matrix"])
    if outcome["skipped"]:
        results.skipped[op, outcome["skipped"]].add(matrix)
    cases: dict[str, Case] = {}
    for record in outcome["records"]:
        name, scale = record["backend"], 1 if record["on_device"] else host_scale
        if record.get("error"):
            time = None
        else:
            time = Time(
                name,
                record["ms"],
                record.get("colors"),
                record["floor_ms"] * scale,
                record.get("plan_ms"),
                record.get("traffic_ms") and record["traffic_ms"] * scale,
                record.get("reads_saved"),
                record.get("is_cold", False),
            )
        if time and name in COUNTED:
            results.counted[coloring_kind(op), matrix, name] = time
            continue
        place = GPU if record["on_device"] else cpu(run["threads"])
        case = cases.setdefault(place, Case(matrix, group_of(outcome["matrix"]), outcome["entries"]))
        if not time:
            case.failures[name] = " ".join(record["error"].split())
        elif record["is_peer"]:
            case.peers.append(time)
        else:
            case.riffle.append(time)
            results.checksums[op, matrix].append(record["checksum"])
    for place, case in cases.items():
        results.cases[op, place][matrix] = case


def add_recorded(results: Results, card: str) -> None:
    """On another card, a recorded time is scaled as cuSPARSE's is: on the same matrix for a product, and by
    the geometric mean over the matrices for a coloring, since single times of csrcolor move twofold."""
    with Path(__file__).with_name("recorded_h100.tsv").open() as file:
        rows = list(csv.DictReader(file, delimiter="\t"))

    def scale(op: str, row: dict[str, str]) -> float | None:
        if RECORDED_CARD in card:
            return 1
        case = results.of(op, GPU).get(row["matrix"])
        now = case.rivals("cusparse") if case else []
        return now[0].ms / float(row["cusparse_ms"]) if now and row["cusparse_ms"] != "-" else None

    results.color_scale = mean(scale("color_fast", row) for row in rows if row["op"] == "color")
    for row in rows:
        is_color = row["op"] == "color"
        factor = results.color_scale if is_color else scale("spgemm", row)
        for op in ("color_fast", "color_best") if is_color else ("spgemm",):
            if factor and (case := results.of(op, GPU).get(row["matrix"])):
                colors = int(row["colors"]) if is_color else None
                case.recorded.append(Time(row["code"], float(row["ms"]) * factor, colors))


def borrow_peers(results: Results) -> None:
    for (op, place), cases in results.cases.items():
        lenders = results.of(BORROWS.get(op, ""), place)
        for matrix in cases.keys() & lenders.keys():
            cases[matrix] = replace(
                cases[matrix], peers=lenders[matrix].peers, recorded=lenders[matrix].recorded
            )


def read_journals(paths: Iterable[Path]) -> Results:
    lines = [json.loads(line) for path in paths for line in path.read_text().splitlines()]
    results = Results(runs=[line["run"] for line in lines if "run" in line])
    run: dict[str, Any] = {}
    host_scale = 1.0
    for line in lines:
        if "run" in line:
            run = line["run"]
            # Each process measures the bandwidth briefly. Floors rest on the median for its number of threads
            # and its commit, since another commit's runs may come from another machine.
            if run["host_bandwidth"]:
                alike = [other for other in results.runs if other["commit"] == run["commit"]]
                host_scale = run["host_bandwidth"] / host_bandwidth(alike, run["threads"])
        elif "outcome" in line:
            add_outcome(results, line["outcome"], run, host_scale)
    add_recorded(results, next((run["gpu"] for run in results.runs if run["gpu"]), ""))
    borrow_peers(results)
    return results


def host_bandwidth(runs: Iterable[dict[str, Any]], threads: int) -> float:
    alike = [run for run in runs if run["threads"] == threads and run["host_bandwidth"]]
    return float(median(run["host_bandwidth"] for run in alike))


def mean(values: Iterable[float | None]) -> float | None:
    known = [value for value in values if value]
    return geometric_mean(known) if known else None


def means(cases: Iterable[Case], ratio: Callable[[Case], float | None]) -> list[float | None]:
    """The geometric mean for each group."""
    listed = list(cases)
    return [mean(ratio(case) for case in listed if case.group == group) for group in GROUPS]


def digits(number: float | None, count: int = 3) -> str:
    if not number:
        return "-"
    return f"{number:.{max(0, count - 1 - math.floor(math.log10(number)))}f}"


def slashed(numbers: Iterable[float | None]) -> str:
    return " / ".join(map(digits, numbers))


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> list[str]:
    lines = [header, ["---"] * len(header), *rows]
    return ["", *(f"| {' | '.join(line)} |" for line in lines), ""]
