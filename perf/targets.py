"""Sets the results against Riffle's performance targets."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from results import GPU, GROUPS, Case, Results, Time, coloring_kind, cpu, digits, mean, slashed, table

Row = list[str]
Figure = Callable[[Case], float | None]
HEADER = ["Case", "Where", "Target", "Measured", "Worst", "Matrices", "Verdict"]
STENCILS = ("stencil7", "stencil27", "elasticity")
MANY, TWO, ONE = cpu(16), cpu(2), cpu(1)
LEVEL = 0.9  # "Level" allows for 10% in a single case, or in SpMV.
KK = "kokkos-kernels"
UNMEASURED = "not measured"


def row(label: str, place: str, target: str, figures: Sequence[str], met: bool | None) -> Row:
    verdict = UNMEASURED if met is None else "met" if met else "**missed**"
    return [label, place, target, *figures, verdict]


def judged(
    label: str,
    place: str,
    cases: Iterable[Case],
    figure: Figure,
    bound: float | None,
    each: float | None = None,
    at_most: bool = False,
) -> Row:
    """The mean of each group must reach `bound`, and every case `each`. With `at_most` both are ceilings."""
    known = [(value, case) for case in cases if (value := figure(case))]
    averages = [mean(value for value, case in known if case.group == group) for group in GROUPS]
    if not any(averages):
        averages = [mean(value for value, _ in known)]

    def reaches(value: float | None, limit: float | None) -> bool:
        return (
            value is None
            or limit is None
            or (round(value, 9) <= limit if at_most else round(value, 9) >= limit)
        )

    worst = (max if at_most else min)(known, key=lambda pair: pair[0], default=None)
    sign = "≤" if at_most else "≥"
    target = ", ".join(f"{word}{sign} {limit:g}" for word, limit in (("", bound), ("each ", each)) if limit)
    figures = [
        slashed(averages),
        f"{digits(worst[0])} ({worst[1].matrix})" if worst else "-",
        str(len(known)),
    ]
    met = all(reaches(average, bound) for average in averages) and reaches(worst[0], each) if worst else None
    result = row(label, place, target or "-", figures, met)
    if worst and not target:
        result[-1] = "-"
    elif met and None in averages:
        result[-1] += " in one group"
    return result


def speedup(
    label: str, place: str, cases: Iterable[Case], bound: float | None, each: float | None = None, *peers: str
) -> Row:
    """Over the fastest of the peers named, or of all. A latency case need only be level."""
    listed = list(cases)

    def ratio(case: Case) -> float | None:
        return case.speedup(case.rivals(*peers))

    latency = [(value, case.matrix) for case in listed if case.is_latency() and (value := ratio(case))]
    result = judged(label, place, [case for case in listed if not case.is_latency()], ratio, bound, each)
    if latency:
        result[4] += f"; latency {digits(min(latency)[0])} ({min(latency)[1]})"
        result[5] += f" + {len(latency)}"
        if bound and min(latency)[0] < LEVEL:
            result[6] = "**missed** in a latency case" if result[6].startswith("met") else "**missed**"
    return result


def suite(results: Results, op: str, place: str) -> list[Case]:
    return [case for case in results.of(op, place).values() if case.group in GROUPS]


def against(results: Results, op: str, other: str, place: str) -> Figure:
    """Riffle's time for `op` over its time for `other`."""
    others = results.of(other, place)
    return lambda case: (
        case.riffle[0].ms / others[case.matrix].riffle[0].ms if case.matrix in others else None
    )


def tbb_over_openmp(case: Case) -> float | None:
    times = {time.name: time.ms for time in case.riffle}
    return times["tbb"] / times["openmp"] if {"tbb", "openmp"} <= times.keys() else None


def foundation(results: Results) -> Iterator[Row]:
    vendors = ("cusparse", "cub", "onemkl", "std", KK)
    for op in ("segmented_merge", "spgemm", "transpose", "add", "spmv", "color_fast"):
        for place in (GPU, MANY):
            cases = [case for case in suite(results, op, place) if not case.is_latency()]
            label = f"`{op}` over the vendor and Kokkos Kernels"
            yield speedup(label, place, cases, LEVEL if op == "spmv" else 1, None, *vendors)
        label = f"`{op}`, oneTBB's time over OpenMP's"
        yield judged(label, MANY, suite(results, op, MANY), tbb_over_openmp, 1.1, at_most=True)


def products(results: Results) -> Iterator[Row]:
    one_shot, planned = results.of("spgemm", GPU), suite(results, "spgemm_numeric", GPU)
    yield speedup("One-shot, recorded codes included", GPU, suite(results, "spgemm", GPU), 3, 1.5)
    both = [replace(one_shot[case.matrix], riffle=case.riffle) for case in planned if case.matrix in one_shot]
    yield speedup("Planned, over the one-shot peer", GPU, both, 5)
    yield speedup("Planned, over the reuse paths", GPU, planned, 2)
    for label, op in (("One-shot", "spgemm"), ("Planned", "spgemm_numeric")):
        for place in (MANY, TWO, ONE):
            yield speedup(label, place, suite(results, op, place), 2, 1)
    for level in range(1, 6):
        op = "galerkin" if level == 1 else f"galerkin_level{level}"
        for place, bound in ((GPU, 3), (MANY, 2)):
            if level == 1 or results.of(op, place):
                yield speedup(f"R A P, level {level}", place, suite(results, op, place), bound)
    yield speedup("Masked, over GraphBLAS", MANY, suite(results, "spgemm_masked", MANY), 1.5)
    for place, vendor in ((GPU, "cusparse"), (MANY, "onemkl")):
        for op in ("spgemm_float", "spgemm_complex", "spgemm_int64", "spgemm_aat", "spgemm_ata"):
            yield speedup(f"`{op}` over the vendor", place, suite(results, op, place), 1, 1, vendor)
        tiny = [case for case in results.of("spgemm", place).values() if case.group == "other"]
        yield speedup("100 to 10,000 rows, over the vendor", place, tiny, 1, 1, vendor)
    yield speedup("`spgemm_merge`, the published method", GPU, suite(results, "spgemm_merge", GPU), None)


def spread(results: Results, label: str, op: str, place: str, matrices: Sequence[str]) -> Row:
    cases = results.of(op, place)
    costs = [cases[matrix].riffle[0].ms / cases[matrix].entries for matrix in matrices if matrix in cases]
    ratio = max(costs) / min(costs) if len(costs) == len(matrices) else None
    return row(label, place, "≤ 3", [digits(ratio), "-", str(len(costs))], ratio <= 3 if ratio else None)


def rearrangements(results: Results) -> Iterator[Row]:
    merges = ("segmented_merge_2", "segmented_merge", "segmented_merge_64", "segmented_merge_all")
    for op, on_gpu in (*((op, 3) for op in merges), ("transpose", 2.5), ("add", 5), ("assemble", 2)):
        for place, bound in ((GPU, on_gpu), (MANY, 2), (TWO, 2)):
            yield speedup(f"`{op}`", place, suite(results, op, place), bound, 1)
    for op in ("transpose_refill", "add_refill", "assemble_refill"):
        for place in (GPU, MANY, TWO):
            cases = [case for case in suite(results, op, place) if not case.is_latency()]
            yield judged(f"`{op}`, time over the floor", place, cases, Case.over_floor, 2, at_most=True)
    for place in (GPU, MANY):
        label = "Merge, spread of time per entry: tiny, huge and power-law segments"
        yield spread(results, label, "segmented_merge", place, ("tridiagonal:8000000", "wide", "rmat21"))
        for op in ("segmented_merge", "transpose", "add", "assemble"):
            yield spread(
                results, f"`{op}`, spread of `arrow` and `tridiagonal`", op, place, ("arrow", "tridiagonal")
            )
    for op in ("segmented_merge_rounds", "transpose_merge"):
        yield speedup(f"`{op}`, the published method", GPU, suite(results, op, GPU), None)


def plan_rows(results: Results, place: str) -> Iterator[Row]:
    cases, plain = suite(results, "spmv_planned", place), results.of("spmv", place)

    def cost(case: Case) -> float | None:
        return (
            (case.riffle[0].plan_ms or 0) / plain[case.matrix].riffle[0].ms if case.matrix in plain else None
        )

    yield judged("SpMV plan's cost in plain calls", place, cases, cost, 20, at_most=True)
    large = [case for case in suite(results, "spmv_transposed_planned", place) if not case.is_latency()]
    stored = against(results, "spmv_transposed_planned", "spmv_stored_transpose", place)
    yield judged("Planned A^T x, time over the stored transpose's", place, large, stored, 1.1, at_most=True)


def share_of_bandwidth(time: Time) -> float | None:
    return time.traffic_ms and time.traffic_ms / time.ms


def dense_products(results: Results) -> Iterator[Row]:
    stencils = [case for case in suite(results, "spmv_planned", GPU) if case.matrix in STENCILS]
    label = "Planned SpMV on the stencils, share of copy bandwidth"
    yield judged(label, GPU, stencils, lambda case: share_of_bandwidth(case.riffle[0]), None, 0.85)
    goals = [
        ("spmv_planned", 1.4, 1.2),
        ("spmv", 1, 1),
        ("spmv_transposed_planned", 2, 2),
        *((op, 2, 1.5) for op in ("spmm_8", "spmm", "spmm_128")),
        *((op, 3, 2) for op in ("spmm_transposed_8", "spmm_transposed", "spmm_transposed_128")),
        ("sddmm", 1.5, 1.5),
        ("top_row_dots", 3, 3),
    ]
    for op, on_gpu, on_cpu in goals:
        for place, bound in ((GPU, on_gpu), (MANY, on_cpu), (TWO, on_cpu)):
            yield speedup(f"`{op}`", place, suite(results, op, place), bound)
    for place in (GPU, MANY, TWO):
        yield from plan_rows(results, place)
    yield speedup("Planned SpMV over cuSPARSE's block CSR", GPU, suite(results, "spmv_vs_blocks", GPU), None)


def colors_over(results: Results, op: str, peer: str) -> Figure:
    def ratio(case: Case) -> float | None:
        counted = results.counted.get((coloring_kind(op), case.matrix, peer))
        theirs = counted or next(iter(case.rivals(peer)), None)
        return (
            case.riffle[0].colors / theirs.colors
            if theirs and theirs.colors and case.riffle[0].colors
            else None
        )

    return ratio


def colorings(results: Results) -> Iterator[Row]:
    def colors(
        op: str, peer: str, cases: Iterable[Case], bound: float | None, each: float | None = None
    ) -> Row:
        return judged(
            f"`{op}`, colors over {peer}'s", GPU, cases, colors_over(results, op, peer), bound, each, True
        )

    def over_one_pass(case: Case) -> float | None:
        sequential = results.counted.get(("distance1", case.matrix, "greedy-natural"))
        return case.speedup([sequential]) if sequential and case.entries > 10**6 else None

    fast, quick, best = (suite(results, op, GPU) for op in ("color_fast", "color_best_quick", "color_best"))
    yield speedup("`color_fast` over ECL-GC", GPU, fast, 2, None, "ECL-GC")
    yield speedup("`color_fast` over Kokkos Kernels", MANY, suite(results, "color_fast", MANY), 1.5, None, KK)
    yield colors("color_fast", "kokkos-kernels-cuda", fast, 1)
    checked = against(results, "color_fast_checked", "color_fast", GPU)
    label = "`color_fast`, time with the default check over time without"
    yield judged(label, GPU, suite(results, "color_fast_checked", GPU), checked, None, at_most=True)
    yield colors("color_best_quick", "ECL-GC", quick, 1)
    label = "`color_best_quick`, time over ECL-GC's"
    yield judged(
        label, GPU, quick, lambda case: (x := case.speedup(case.rivals("ECL-GC"))) and 1 / x, 3, at_most=True
    )
    yield colors("color_best", "ECL-GC", [case for case in best if case.group == "generated"], 0.85)
    everything = results.of("color_best", GPU)
    counts = [everything[matrix].riffle[0].colors or 0 for matrix in STENCILS if matrix in everything]
    figures = [", ".join(map(str, counts)) or "-", "-", str(len(counts))]
    yield row(
        "`color_best` on the stencils", GPU, "2, 8, 24", figures, counts == [2, 8, 24] if counts else None
    )
    dimacs = colors(
        "color_best", "greedy-largest-first", (c for c in everything.values() if c.group == "DIMACS"), 0.9
    )
    yield [f"{dimacs[0]}, DIMACS", *dimacs[1:]]
    for peer in ("greedy-natural", "greedy-largest-first"):
        yield colors("color_best", peer, everything.values(), None, 1)
    yield judged("`color_best` over one sequential pass, above 10^6 entries", GPU, best, over_one_pass, 1)
    for op in ("color_distance2", "color_columns", "aggregate"):
        yield speedup(f"`{op}` over Kokkos Kernels", GPU, suite(results, op, GPU), 2)
    for op in ("color_distance2", "color_distance2_best", "color_columns", "color_columns_best"):
        yield colors(op, "colpack", suite(results, op, GPU), 1)
    for place in (GPU, MANY):
        yield speedup("`gauss_seidel` over Kokkos Kernels", place, suite(results, "gauss_seidel", place), 1.5)


def plan_table(results: Results) -> list[str]:
    def cells(matrix: str, place: str) -> list[str]:
        planned, plain = (results.of(op, place).get(matrix) for op in ("spmv_planned", "spmv"))
        if not planned or not plain:
            return ["-"] * 4
        time, plain_ms = planned.riffle[0], plain.riffle[0].ms
        cost = time.plan_ms or 0
        pays = digits(cost / (plain_ms - time.ms), 2) if time.ms < plain_ms else "never"
        return [
            digits(cost / plain_ms, 2),
            pays,
            f"{share_of_bandwidth(time) or 0:.0%}",
            f"{time.reads_saved or 0:.0%}",
        ]

    columns = ("cost in plain calls", "pays after", "share of bandwidth", "reads of x saved")
    header = ["Matrix", *(f"{side} {column}" for side in ("GPU", "CPU") for column in columns)]
    matrices = [case.matrix for case in suite(results, "spmv_planned", GPU)]
    rows = [[matrix, *cells(matrix, GPU), *cells(matrix, MANY)] for matrix in matrices]
    return ["#### The SpMV plan", *table(header, rows)] if rows else []


def density_table(results: Results) -> list[str]:
    side = 4096  # of the generator `density`
    series = {key: results.of(*key) for key in results.cases if key[0] in ("spmv_vs_dense", "spmm_vs_dense")}
    entries = {matrix: case.entries for cases in series.values() for matrix, case in cases.items()}
    matrices = sorted(entries, key=entries.__getitem__)

    def line(cases: dict[str, Case]) -> list[str]:
        return [digits(cases[m].speedup(cases[m].peers)) if m in cases else "-" for m in matrices]

    header = ["Density", *(f"{entries[matrix] / side**2:.1%}" for matrix in matrices)]
    rows = [[f"`{op}`, {place}", *line(cases)] for (op, place), cases in series.items()]
    return ["#### Speed-up over dense BLAS", *table(header, rows)] if rows else []


def measured(rows: Iterable[Row]) -> list[str]:
    """A table of the rows that have figures, and the number of the rest."""
    listed = list(rows)
    known = [line for line in listed if line[-1] != UNMEASURED]
    places = ", ".join(
        f"*{place}*" for place in dict.fromkeys(line[1] for line in listed if line not in known)
    )
    rest = [f"{len(listed) - len(known)} targets are {UNMEASURED}, for {places}.", ""] if places else []
    return [*(table(HEADER, known) if known else [""]), *rest]


def targets(results: Results) -> list[str]:
    return [
        "### Targets",
        "",
        "#### Level with the vendors",
        *measured(foundation(results)),
        "#### SpGEMM",
        *measured(products(results)),
        "#### Merge, transpose, add and assembly",
        *measured(rearrangements(results)),
        "#### SpMV, sparse times dense, and row dots",
        *measured(dense_products(results)),
        *plan_table(results),
        *density_table(results),
        "#### Coloring",
        *measured(colorings(results)),
    ]
