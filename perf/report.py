#!/usr/bin/env python3
"""Turns the journals of scripts/bench into the Markdown tables of perf/README.md."""

from __future__ import annotations

import argparse
import csv
import json
import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from statistics import geometric_mean
from typing import Any

MARKER = "<!-- Everything below is written by report.py. -->"
RECORDED_CARD = "H100 80GB HBM3"
LATENCY_MS = 0.03  # A case in which every side is quicker than this measures the launch, not the kernel.
GROUPS = ("generated", "real")


@dataclass(frozen=True)
class Time:
    """One contender's result: measured in this run, or recorded earlier."""

    name: str
    ms: float
    colors: int | None = None
    floor_ms: float = 0
    plan_ms: float | None = None


@dataclass
class Case:
    """One operation on one matrix, on the GPU or on the CPU with one number of threads."""

    matrix: str
    group: str
    riffle: list[Time] = field(default_factory=list)  # The first is the one set against the peers.
    peers: list[Time] = field(default_factory=list)
    recorded: list[Time] = field(default_factory=list)
    failures: dict[str, str] = field(default_factory=dict)

    def is_latency(self) -> bool:
        return all(time.ms < LATENCY_MS for time in [*self.riffle[:1], *self.peers])

    def speedup(self, rivals: Sequence[Time]) -> float | None:
        return min(rival.ms for rival in rivals) / self.riffle[0].ms if self.riffle and rivals else None


@dataclass
class Results:
    runs: list[dict[str, Any]] = field(default_factory=list)
    # By operation and place, then by matrix. A later journal's case replaces an earlier one's.
    cases: dict[tuple[str, str], dict[str, Case]] = field(default_factory=lambda: defaultdict(dict))
    skipped: dict[tuple[str, str], set[str]] = field(default_factory=lambda: defaultdict(set))
    checksums: dict[tuple[str, str], list[str]] = field(default_factory=lambda: defaultdict(list))


def short_name(matrix: str) -> str:
    return Path(matrix).name.split(".")[0].removesuffix("_pattern")


def recorded_times(op: str, case: Case, card: str) -> list[Time]:
    """The research codes' times. On another card they are scaled as cuSPARSE's time is."""
    kind = "color" if op in ("color_fast", "color_best", "color_best_quick") else op
    cusparse = next((peer.ms for peer in case.peers if peer.name == "cusparse"), None)
    with Path(__file__).with_name("recorded_h100.tsv").open() as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t") if row["op"] == kind]
    times = []
    for row in rows:
        if row["matrix"] != case.matrix:
            continue
        ms = float(row["ms"])
        if RECORDED_CARD not in card:
            if cusparse is None or row["cusparse_ms"] == "-":
                continue
            ms *= cusparse / float(row["cusparse_ms"])
        times.append(Time(row["code"], ms, None if row["colors"] == "-" else int(row["colors"])))
    return times


def add_outcome(results: Results, outcome: dict[str, Any]) -> None:
    run, op, matrix = results.runs[-1], outcome["op"], short_name(outcome["matrix"])
    if outcome["skipped"]:
        results.skipped[op, outcome["skipped"]].add(matrix)
    cases: dict[str, Case] = {}
    for record in outcome["records"]:
        place = "GPU" if record["on_device"] else f"CPU, {run['threads']} thread{'s' * (run['threads'] > 1)}"
        case = cases.setdefault(place, Case(matrix, "real" if "." in outcome["matrix"] else "generated"))
        if record["error"]:
            case.failures[record["backend"]] = " ".join(record["error"].split())
            continue
        time = Time(record["backend"], record["ms"], record["colors"], record["floor_ms"], record["plan_ms"])
        (case.peers if record["is_peer"] else case.riffle).append(time)
        if not record["is_peer"]:
            results.checksums[op, matrix].append(record["checksum"])
    for place, case in cases.items():
        if place == "GPU":
            case.recorded = recorded_times(op, case, run["gpu"])
        results.cases[op, place][matrix] = case


def read_journals(paths: Iterable[Path]) -> Results:
    results = Results()
    for path in paths:
        for line in map(json.loads, path.read_text().splitlines()):
            if "run" in line:
                results.runs.append(line["run"])
            elif "outcome" in line:
                add_outcome(results, line["outcome"])
    return results


def digits(number: float | None, count: int = 3) -> str:
    if not number:
        return "-"
    return f"{number:.{max(0, count - 1 - math.floor(math.log10(number)))}f}"


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> list[str]:
    lines = [header, ["---"] * len(header), *rows]
    return ["", *(f"| {' | '.join(line)} |" for line in lines), ""]


def means(cases: Iterable[Case], ratio: Callable[[Case], float | None]) -> list[str]:
    """The geometric mean for each group."""
    ratios = [(case.group, ratio(case)) for case in cases]
    groups = [[value for group, value in ratios if group == wanted and value] for wanted in GROUPS]
    return [digits(geometric_mean(values)) if values else "-" for values in groups]


def kokkos_kernels(case: Case) -> list[Time]:
    return [peer for peer in case.peers if peer.name.startswith("kokkos-kernels")]


def tbb_over_openmp(case: Case) -> float | None:
    times = {time.name: time.ms for time in case.riffle}
    return times["tbb"] / times["openmp"] if {"tbb", "openmp"} <= times.keys() else None


def summary_row(label: str, cases: Sequence[Case], rivals: Callable[[Case], list[Time]]) -> list[str]:
    large = [case for case in cases if not case.is_latency()]
    ratios = [(ratio, case.matrix) for case in cases if (ratio := case.speedup(rivals(case)))]
    return [
        label,
        " / ".join(means(large, lambda case: case.speedup(rivals(case)))),
        f"{digits(min(ratios)[0])} ({min(ratios)[1]})" if ratios else "-",
        f"{sum(ratio < 1 for ratio, _ in ratios)} of {len(ratios)}" if ratios else "-",
        " / ".join(means(large, lambda case: case.speedup(kokkos_kernels(case)))),
        " / ".join(means(large, lambda case: over_floor(case.riffle[0]) if case.riffle else None)),
    ]


def over_floor(time: Time) -> float | None:
    return time.ms / time.floor_ms if time.floor_ms else None


def summary(results: Results, place: str) -> list[str]:
    header = ["Operation", "Over the fastest peer", "Worst", "Losses", "Over Kokkos Kernels", "Floors"]
    rows = []
    for (op, where), by_matrix in results.cases.items():
        cases = list(by_matrix.values())
        if where != place:
            continue
        rows.append(summary_row(f"`{op}`", cases, lambda case: case.peers))
        if place != "GPU":
            rows[-1].append(" / ".join(means(cases, tbb_over_openmp)))
        if recorded := [case for case in cases if case.recorded]:
            label = f"`{op}`, where recorded codes count too"
            rows.append(summary_row(label, recorded, lambda case: case.peers + case.recorded))
        if op == "spgemm_numeric" and (one_shot := results.cases.get(("spgemm", place))):
            both = [replace(one_shot[c.matrix], riffle=c.riffle) for c in cases if c.matrix in one_shot]
            label = f"`{op}`, over the one-shot times"
            rows.append(summary_row(label, both, lambda case: case.peers + case.recorded))
    return [f"### {place}", *table(header if place == "GPU" else [*header, "TBB's time over OpenMP's"], rows)]


def cell(case: Case, name: str) -> str:
    for time in [*case.riffle, *case.peers, *case.recorded]:
        if time.name == name:
            colors = f" / {time.colors}" if time.colors is not None else ""
            plan = f" [{digits(time.plan_ms, 2)}]" if time.plan_ms is not None else ""
            floors = f" ({digits(over_floor(time), 2)})" if time.floor_ms else ""
            return digits(time.ms) + colors + floors + plan
    return "failed" if name in case.failures else "-"


def color_means(cases: Sequence[Case], name: str) -> list[str]:
    def ratio(case: Case) -> float | None:
        theirs = next((time.colors for time in [*case.peers, *case.recorded] if time.name == name), None)
        ours = case.riffle[0].colors if case.riffle else None
        return ours / theirs if ours and theirs else None

    return means(cases, ratio)


def details(place: str, cases: Sequence[Case]) -> list[str]:
    """One operation's times on every matrix. Kokkos Kernels has a column even where it has no time."""
    own = [time.name for case in cases for time in case.riffle]
    others = [name for case in cases for name in [*(time.name for time in case.peers), *case.failures]]
    recorded = [time.name for case in cases for time in case.recorded]
    baseline = "kokkos-kernels-cuda" if place == "GPU" else "kokkos-kernels-openmp"
    names = list(dict.fromkeys([*own, baseline, *others, *recorded]))
    header = [place, *(f"{name}, recorded" if name in recorded else name for name in names), "Speed-up"]
    rows = [
        [
            case.matrix,
            *(cell(case, name) for name in names),
            digits(case.speedup(case.peers + case.recorded)) + " (latency)" * case.is_latency(),
        ]
        for case in cases
    ]
    lines = table(header, rows)
    if any(time.colors for case in cases for time in case.riffle):
        ratios = [f"{name} {' / '.join(color_means(cases, name))}" for name in names if name not in own]
        lines += [f"Riffle's colors over each peer's: {'; '.join(ratios)}.", ""]
    return lines


def machine(results: Results) -> list[str]:
    def distinct(values: Iterable[str]) -> str:
        return "; ".join(dict.fromkeys(filter(None, values))) or "none"

    def bandwidth(key: str) -> str:
        measured = [run[key] / 1e9 for run in results.runs if run[key]]
        return f", copying at up to {max(measured):.0f} GB/s" if measured else ""

    runs = results.runs
    versions = (f"{name} {version}" for run in runs for name, version in run["versions"].items())
    own = {time.name for cases in results.cases.values() for case in cases.values() for time in case.riffle}
    compared = {key: set(sums) for key, sums in results.checksums.items() if len(sums) > 1}
    differing = [f"`{op}` on {matrix}" for (op, matrix), sums in compared.items() if len(sums) > 1]
    return [
        f"- Commit: {distinct(run['commit'] for run in runs)}",
        f"- GPU: {distinct(run['gpu'] for run in runs)}{bandwidth('device_bandwidth')}",
        f"- CPU: {distinct(run['cpu'] for run in runs)}{bandwidth('host_bandwidth')}",
        f"- Peers: {distinct(version for version in versions if version.split()[0] not in own)}",
        f"- Missing peers: {distinct(reason for run in runs for reason in run['missing_peers'])}",
        f"- Cases whose bits differ between backends: {', '.join(differing) or 'none'}, of {len(compared)}",
        "",
    ]


def gaps(results: Results) -> list[str]:
    failed: dict[tuple[str, str, str], set[str]] = defaultdict(set)
    for (op, _), cases in results.cases.items():
        for case in cases.values():
            for name, error in case.failures.items():
                failed[name, op, error].add(case.matrix)
    skipped: dict[tuple[str, str], list[str]] = defaultdict(list)
    for (op, reason), matrices in results.skipped.items():
        skipped[reason, ", ".join(sorted(matrices))].append(f"`{op}`")
    lines = [
        f"- {name} failed `{op}` on {', '.join(sorted(matrices))}: {error}"
        for (name, op, error), matrices in sorted(failed.items())
    ]
    lines += [f"- Skipped {', '.join(ops)} on {where}: {why}" for (why, where), ops in skipped.items()]
    return ["### Failures and skipped cases", "", *(lines or ["None."]), ""]


def report(results: Results) -> str:
    places = list(dict.fromkeys(place for _, place in results.cases))
    lines = machine(results)
    for place in places:
        lines += summary(results, place)
    lines += [*gaps(results), "### Every time", ""]
    for op in dict.fromkeys(op for op, _ in results.cases):
        lines.append(f"<details><summary><code>{op}</code></summary>")
        for place in places:
            if (op, place) in results.cases:
                lines += details(place, list(results.cases[op, place].values()))
        lines += ["</details>", ""]
    return "\n".join(lines).replace("\n\n\n", "\n\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("journals", nargs="+", type=Path, metavar="JOURNAL")
    parser.add_argument("--update", type=Path, metavar="FILE", help="replace the tables in FILE")
    arguments = parser.parse_args()
    try:
        text = report(read_journals(arguments.journals))
        if arguments.update is None:
            print(text, end="")
            return
        method, marker, _ = arguments.update.read_text().partition(MARKER)
        if not marker:
            parser.exit(1, f"report.py: {arguments.update} lacks the line {MARKER}\n")
        arguments.update.write_text(f"{method}{MARKER}\n\n{text}")
    except (OSError, ValueError, LookupError, TypeError) as error:
        parser.exit(1, f"report.py: {error!r}; a JOURNAL is a file that scripts/bench wrote\n")


if __name__ == "__main__":
    main()
