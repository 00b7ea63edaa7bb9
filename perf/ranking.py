"""Finds where Riffle is slowest: against its peers, on other shapes than the suite's, and as inputs grow."""

from __future__ import annotations

from collections import defaultdict
from itertools import pairwise

from results import Case, Results, digits, mean, table

WORST_LISTED = 12
GROWTH = 10


def worst_cases(results: Results, place: str) -> list[str]:
    losses = sorted(
        (ratio, op, case.matrix, case.over_floor())
        for op, where in results.cases
        for case in results.of(op, place).values()
        if where == place and not case.is_latency() and (ratio := case.speedup(case.peers)) and ratio < 1
    )
    worst_of_each = {op: (ratio, matrix, floors) for ratio, op, matrix, floors in reversed(losses)}
    rows = [
        [f"`{op}`", matrix, digits(ratio), digits(floors), str(sum(loss[1] == op for loss in losses))]
        for op, (ratio, matrix, floors) in sorted(worst_of_each.items(), key=lambda item: item[1][0])
    ]
    header = ["Operation", "Worst matrix", "Speed-up", "Floors", "Losses"]
    return [f"#### Worst losses, {place}", *table(header, rows[:WORST_LISTED])] if rows else []


def steepest_growth(cases: list[Case]) -> tuple[float, str] | None:
    """The most that the time grows from one size of a generator to another with ten times the entries."""
    by_generator: dict[str, list[Case]] = defaultdict(list)
    for case in sorted(cases, key=lambda case: case.entries):
        by_generator[case.matrix.partition(":")[0]].append(case)
    steps = [
        (large.riffle[0].ms / small.riffle[0].ms, f"{small.matrix} to {large.matrix.partition(':')[2]}")
        for sizes in by_generator.values()
        for small, large in pairwise(sizes)
        if round(large.entries / max(small.entries, 1)) == GROWTH
    ]
    return max(steps, default=None)


def other_shapes(results: Results, place: str) -> list[str]:
    rows = []
    for op in (op for op, where in results.cases if where == place):
        cases = [case for case in results.of(op, place).values() if case.group == "other"]
        ratios = [(ratio, case.matrix) for case in cases if (ratio := case.speedup(case.peers))]
        growth = steepest_growth([case for case in cases if not case.peers and ":" in case.matrix])
        if growth:
            worst = f"{digits(min(ratios)[0])} ({min(ratios)[1]})" if ratios else "-"
            average = digits(mean(ratio for ratio, _ in ratios))
            rows.append([f"`{op}`", average, worst, f"{digits(growth[0])} ({growth[1]})"])
    header = ["Operation", "Over the fastest peer", "Worst", "Most time for ten times the entries"]
    return [f"#### Other shapes and sizes, {place}", *table(header, rows)] if rows else []


def ranking(results: Results, place: str) -> list[str]:
    return [*other_shapes(results, place), *worst_cases(results, place)]
