#!/usr/bin/env python3
"""Turns the journals of scripts/bench into the tables of perf/README.md and perf/times.md, and a chart."""

from __future__ import annotations

import argparse
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from chart import chart
from ranking import ranking
from results import (
    GPU,
    GROUPS,
    Case,
    Results,
    Time,
    digits,
    host_bandwidth,
    means,
    read_journals,
    slashed,
    table,
)
from targets import targets

MARKER = "<!-- Everything below is written by report.py. -->"


def kokkos_kernels(case: Case) -> list[Time]:
    return [peer for peer in case.peers if peer.name.startswith("kokkos-kernels")]


def summary_row(label: str, cases: Sequence[Case], rivals: Callable[[Case], list[Time]]) -> list[str]:
    large = [case for case in cases if not case.is_latency()]
    ratios = [(ratio, case.matrix) for case in cases if (ratio := case.speedup(rivals(case)))]
    return [
        label,
        slashed(means(large, lambda case: case.speedup(rivals(case)))),
        f"{digits(min(ratios)[0])} ({min(ratios)[1]})" if ratios else "-",
        f"{sum(ratio < 1 for ratio, _ in ratios)} of {len(ratios)}" if ratios else "-",
        slashed(means(large, lambda case: case.speedup(kokkos_kernels(case)))),
        slashed(means(large, Case.over_floor)),
    ]


def summary(results: Results, place: str) -> list[str]:
    header = ["Operation", "Over the fastest peer", "Worst", "Losses", "Over Kokkos Kernels", "Floors"]
    rows = []
    for (op, where), by_matrix in results.cases.items():
        cases = [case for case in by_matrix.values() if case.group in GROUPS]
        if where != place or not cases:
            continue
        rows.append(summary_row(f"`{op}`", cases, lambda case: case.peers))
        if recorded := [case for case in cases if case.recorded]:
            rows.append(summary_row(f"`{op}`, where recorded codes count too", recorded, Case.rivals))
    return [f"### {place}", *table(header, rows), *ranking(results, place)]


def cell(case: Case, name: str) -> str:
    for time in [*case.riffle, *case.peers, *case.recorded]:
        if time.name == name:
            colors = f" / {time.colors}" if time.colors is not None else ""
            plan = f" [{digits(time.plan_ms, 2)}]" if time.plan_ms is not None else ""
            floors = f" ({digits(time.ms / time.floor_ms, 2)})" if time.floor_ms else ""
            return "~" * time.is_cold + digits(time.ms) + colors + floors + plan
    return "failed" if name in case.failures else "-"


def color_means(cases: Sequence[Case], name: str) -> str:
    def ratio(case: Case) -> float | None:
        theirs = next((time.colors for time in [*case.peers, *case.recorded] if time.name == name), None)
        ours = case.riffle[0].colors if case.riffle else None
        return ours / theirs if ours and theirs else None

    return slashed(means(cases, ratio))


def details(place: str, cases: Sequence[Case]) -> list[str]:
    """One operation's times on every matrix. Kokkos Kernels has a column even where it has no time."""
    own = [time.name for case in cases for time in case.riffle]
    others = [name for case in cases for name in [*(time.name for time in case.peers), *case.failures]]
    recorded = [time.name for case in cases for time in case.recorded]
    baseline = "kokkos-kernels-cuda" if place == GPU else "kokkos-kernels-openmp"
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
        ratios = [f"{name} {color_means(cases, name)}" for name in names if name not in own]
        lines += [f"Riffle's colors over each peer's: {'; '.join(ratios)}.", ""]
    return lines


def machine(results: Results) -> list[str]:
    def distinct(values: Iterable[str]) -> str:
        return "; ".join(dict.fromkeys(filter(None, values))) or "none"

    runs = results.runs
    device = max(run["device_bandwidth"] for run in runs) / 1e9
    threads = sorted({run["threads"] for run in runs if run["host_bandwidth"]}, reverse=True)
    host = [f"{host_bandwidth(runs, count) / 1e9:.0f} GB/s on {count}" for count in threads]
    versions = (f"{name} {version}" for run in runs for name, version in run["versions"].items())
    own = {time.name for cases in results.cases.values() for case in cases.values() for time in case.riffle}
    compared = {key: set(sums) for key, sums in results.checksums.items() if len(sums) > 1}
    differing = [f"`{op}` on {matrix}" for (op, matrix), sums in compared.items() if len(sums) > 1]
    return [
        f"- Commit: {distinct(run['commit'] for run in runs)}",
        f"- GPU: {distinct(run['gpu'] for run in runs)}" + f", copying at {device:.0f} GB/s" * (device > 0),
        f"- CPU: {distinct(run['cpu'] for run in runs)}, copying at {'; '.join(host) or '-'}",
        f"- Peers: {distinct(version for version in versions if version.split()[0] not in own)}",
        f"- Missing peers: {distinct(reason for run in runs for reason in run['missing_peers'])}",
        *(
            [f"- ECL-GC's recorded times are scaled by {digits(scale)}"]
            if (scale := results.color_scale)
            else []
        ),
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


def sequential_colors(results: Results) -> list[str]:
    columns = list(dict.fromkeys((kind, name) for kind, _, name in results.counted))
    rows = [
        [
            matrix,
            *(str(time.colors) if (time := results.counted.get((k, matrix, n))) else "-" for k, n in columns),
        ]
        for matrix in dict.fromkeys(matrix for _, matrix, _ in results.counted)
    ]
    header = ["Matrix", *(f"{name}, {kind}" for kind, name in columns)]
    return ["### Colors of the sequential codes", *table(header, rows)] if rows else []


def places_of(results: Results) -> list[str]:
    return list(dict.fromkeys(place for _, place in results.cases))


def overview(results: Results) -> list[str]:
    summaries = [line for place in places_of(results) for line in summary(results, place)]
    return [*machine(results), *targets(results), *summaries, *gaps(results)]


def every_time(results: Results) -> list[str]:
    lines = []
    for op in dict.fromkeys(op for op, _ in results.cases):
        lines.append(f"### `{op}`")
        for place in places_of(results):
            if (op, place) in results.cases:
                lines += details(place, list(results.cases[op, place].values()))
    return lines + sequential_colors(results)


def text_of(lines: Iterable[str]) -> str:
    return "\n".join(lines).replace("\n\n\n", "\n\n")


def update(page: Path, lines: Iterable[str]) -> None:
    introduction, marker, _ = page.read_text().partition(MARKER)
    if not marker:
        raise ValueError(f"{page} lacks the line {MARKER}")
    page.write_text(f"{introduction}{MARKER}\n\n{text_of(lines)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("journals", nargs="+", type=Path, metavar="JOURNAL")
    parser.add_argument(
        "--update", type=Path, metavar="FOLDER", help="rewrite its README.md, times.md and speed.svg"
    )
    arguments = parser.parse_args()
    try:
        results = read_journals(arguments.journals)
        if arguments.update is None:
            print(text_of(overview(results) + every_time(results)), end="")
        else:
            update(arguments.update / "README.md", overview(results))
            update(arguments.update / "times.md", every_time(results))
            (arguments.update / "speed.svg").write_text(chart(results), encoding="utf-8")
    except (OSError, ValueError, LookupError, TypeError) as error:
        parser.exit(1, f"report.py: {error!r}; a JOURNAL is a file that scripts/bench wrote\n")


if __name__ == "__main__":
    main()
