#!/usr/bin/env python3
"""Measures everything in perf/README.md, as many runs of riffle-bench. `scripts/bench --suite` starts it."""

from __future__ import annotations

import argparse
import json
import os
import subprocess
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from results import DIMACS

GPU = "cuda cusparse cub kokkos-kernels-cuda"
CPU = "openmp kokkos-kernels-openmp onemkl graphblas std"

# Slowest first, so that the jobs that share the cores end together.
LARGE = "uniform rmat21 circuit elasticity stencil7 road stencil27 text"
MEDIUM = "rmat16 soc-Slashdot0902 cnr-2000 G3_circuit"
SMALL = """landmark Maragal_6 bundle1 titan_cholesky_mc boyd1_kkt cage11 pkustk02 bcsstk16 cit-HepPh nw04 classic3
    memplus"""
SUITE = f"{SMALL} {MEDIUM} {LARGE}"
STENCILS = "stencil7 stencil27 elasticity"
TINY = "stencil27:5 stencil27:10 stencil27:21 road:10 road:32 road:100 rmat:7 rmat:10 rmat:13"
UNSYMMETRIC = "landmark Maragal_6 titan_cholesky_mc nw04 classic3 cage11 cit-HepPh memplus"
TYPED = f"{SMALL} G3_circuit road stencil27"
SKEWED = "tridiagonal:8000000 wide arrow tridiagonal"
SHAPES = "tall wide:500000 hypersparse:4000000 banded blocks density:3500 arrow road:3 road:30"
GROWING = """tridiagonal:30000 tridiagonal:300000 tridiagonal:3000000 uniform:10000 uniform:100000 uniform:1000000
    arrow:30000 arrow:300000 arrow:3000000 hypersparse:100000 hypersparse:1000000 hypersparse:10000000"""
DENSITIES = "density:16 density:64 density:256 density:512 density:1024 density:2048 density:4096"

BASIC = "segmented_merge spgemm transpose add spmv color_fast"
TYPES = "spgemm_float spgemm_complex spgemm_int64"
GALERKIN = "galerkin galerkin_level2 galerkin_level3 galerkin_level4 galerkin_level5"
MOVES = """segmented_merge_2 segmented_merge_64 segmented_merge_all assemble transpose_refill add_refill
    assemble_refill"""
VECTORS = "spmv_planned spmv_transposed_planned spmv_stored_transpose"
NARROW = "spmm_8 spmm spmm_transposed_8 spmm_transposed sddmm"
BROAD = "spmm_128 spmm_transposed_128"
COLORS = "color_fast_checked color_best_quick color_best color_greedy color_random aggregate gauss_seidel"
EVERY_KIND = f"{BASIC} spgemm_numeric assemble spmv_planned spmv_transposed spmm_8 row_dots"
PUBLISHED = "spgemm_merge segmented_merge_rounds transpose_merge"


@dataclass(frozen=True)
class Job:
    """One process. Its lists are separated by white space."""

    contenders: str
    ops: str
    matrices: str
    cores: int = 0  # 0 for the whole machine
    gigabytes: int = 0  # Roughly its peak, where it shares the machine.

    def uses_gpu(self) -> bool:
        return "cuda" in self.contenders.split()


def gpu_jobs() -> list[Job]:
    """Each takes the same share of the machine, so that it can follow the one before at once."""
    jobs = [
        Job(GPU, f"spgemm_numeric {MOVES} {VECTORS} spmv_transposed {NARROW} {PUBLISHED}", SUITE),
        Job(GPU, GALERKIN, STENCILS),
        Job(GPU, "spgemm", TINY),
        Job("cuda cusparse", "spgemm_aat spgemm_ata", UNSYMMETRIC),
        Job("cuda cusparse", TYPES, TYPED),
        Job("cuda", "segmented_merge transpose add assemble", SKEWED),
        Job(GPU, "top_row_dots", "classic3 text"),
        Job(GPU, f"{BROAD} row_dots validate", SUITE),
        Job("cuda cusparse", "spmv_vs_blocks", "elasticity"),
        Job("cuda cublas", "spmv_vs_dense spmm_vs_dense", DENSITIES),
        Job(GPU, COLORS, SUITE),
        Job(GPU, "color_fast color_best_quick color_best", DIMACS),
        Job(GPU, "color_distance2 color_columns", f"{DIMACS} {SUITE}"),
        Job("cuda", "color_distance2_best color_columns_best", f"{DIMACS} {SUITE}"),
    ]
    return [replace(job, cores=4, gigabytes=14) for job in jobs]


def few_core_jobs() -> list[Job]:
    products = "spgemm spgemm_numeric"
    multiplied = [name for name in f"{MEDIUM} {LARGE}".split() if name not in ("rmat21", "text")]
    parts = [*LARGE.split(), f"{SMALL} {MEDIUM}"]
    return [
        *(Job(CPU, products, name, 1, 10) for name in [SMALL, *multiplied]),
        *(Job(CPU, f"segmented_merge transpose add {MOVES}", name, 2, 5) for name in parts),
        *(Job(CPU, products, name, 2, 10) for name in [SMALL, *multiplied]),
        *(Job(CPU, f"spmv spmv_transposed {VECTORS} {NARROW}", name, 2, 8) for name in parts),
        Job(CPU, "top_row_dots", "classic3 text", 2, 6),
        *(Job(CPU, BROAD, name, 2, 12) for name in parts),
        Job("colpack", "color_distance2 color_columns", f"{DIMACS} {SUITE}", 1, 10),
        Job("greedy-natural greedy-largest-first", "color_best", f"{DIMACS} {SUITE}", 1, 4),
    ]


def stages() -> dict[str, list[Job]]:
    return {
        "basic": [Job(f"{GPU} {CPU} tbb", BASIC, SUITE)],
        "shared": [*gpu_jobs(), *few_core_jobs()],
        "spgemm": [
            Job(CPU, "spgemm_numeric spgemm_masked", SUITE),
            Job(CPU, GALERKIN, STENCILS),
            Job(CPU, "spgemm", TINY),
            Job("openmp onemkl", "spgemm_aat spgemm_ata", UNSYMMETRIC),
            Job("openmp onemkl", TYPES, TYPED),
        ],
        "merge": [Job(CPU, MOVES, SUITE), Job("openmp", "segmented_merge transpose add assemble", SKEWED)],
        "color": [Job(CPU, "gauss_seidel", SUITE)],
        "spmv": [
            Job(CPU, f"{VECTORS} {NARROW} spmv_transposed row_dots", SUITE),
            Job(CPU, "top_row_dots", "classic3 text"),
            Job("openmp onemkl", "spmv_vs_dense spmm_vs_dense", DENSITIES),
            Job(CPU, BROAD, SUITE),
        ],
        "shapes": [
            Job(f"{GPU} {CPU}", EVERY_KIND, SHAPES),
            Job("cuda openmp", f"{EVERY_KIND} color_best", GROWING),
        ],
    }


@dataclass
class Machine:
    """Runs jobs on disjoint cores, in order as far as they fit, with at most one on the GPU."""

    program: str
    cpu_program: str
    folders: Sequence[Path]
    journals: Path
    contenders: set[str] = field(default_factory=set)
    cores: list[int] = field(default_factory=lambda: sorted(os.sched_getaffinity(0)))

    def probe(self) -> None:
        """Learns which contenders this build has."""
        journal = self.journals / "probe.jsonl"
        self.start([self.program, "compare", "tridiagonal:9", "--ops=validate"], journal, self.cores).wait()
        self.contenders = set(json.loads(journal.read_text().splitlines()[0])["run"]["versions"])

    def argument(self, matrix: str) -> str:
        """The file of that name if there is one, or else the generator."""
        names = (f"{matrix}.mtx*", f"{matrix}_pattern.mtx*")
        return str(
            next((path for folder in self.folders for name in names for path in folder.glob(name)), matrix)
        )

    def command(self, job: Job, threads: int) -> list[str]:
        contenders = [name for name in job.contenders.split() if name in self.contenders]
        return [
            self.program if job.uses_gpu() else self.cpu_program,
            "compare",
            *map(self.argument, job.matrices.split()),
            f"--ops={','.join(job.ops.split())}",
            f"--backends={','.join(contenders)}",
            f"--threads={threads}",
        ]

    @staticmethod
    def start(command: list[str], journal: Path, cores: list[int]) -> subprocess.Popen[bytes]:
        pinned = ["taskset", "--cpu-list", ",".join(map(str, cores)), *command]
        environment = os.environ | {"RIFFLE_BENCH_JOURNAL": str(journal)}
        return subprocess.Popen(pinned, env=environment, stdout=subprocess.DEVNULL)

    def run(self, stage: str, jobs: Sequence[Job], deadline: float = float("inf")) -> bool:
        """Whether every job passed. At the deadline, on time.monotonic(), what is left is given up."""
        waiting = {i: job for i, job in enumerate(jobs) if self.contenders & set(job.contenders.split())}
        running: dict[int, tuple[subprocess.Popen[bytes], list[int], float]] = {}
        memory = 0.85 * os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
        passed = True
        while running or (waiting and time.monotonic() < deadline):
            for i, job in list(waiting.items()) if time.monotonic() < deadline else []:
                free = [
                    core for core in self.cores if all(core not in held for _, held, _ in running.values())
                ]
                cores = min(job.cores or len(self.cores), len(self.cores))
                others = [jobs[other] for other in running]
                fits = cores <= len(free) and sum(each.gigabytes for each in [job, *others]) <= memory
                if not others or (fits and not (job.uses_gpu() and any(map(Job.uses_gpu, others)))):
                    journal = self.journals / f"{stage}-{i:02}.jsonl"
                    process = self.start(self.command(waiting.pop(i), cores), journal, free[:cores])
                    running[i] = process, free[:cores], time.monotonic()
            time.sleep(0.05)
            for i, (process, _, started) in list(running.items()):
                if time.monotonic() > deadline:
                    process.terminate()
                if process.poll() is not None:
                    del running[i]
                    passed &= process.returncode == 0
                    seconds = time.monotonic() - started
                    print(
                        f"suite: {stage}-{i:02} ended with {process.returncode} after {seconds:.1f} s",
                        flush=True,
                    )
        return passed and not waiting


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "journals", type=Path, help="the folder for the journals; what they hold is not run again"
    )
    parser.add_argument("folders", nargs="+", type=Path, help="the folders that hold the matrices' files")
    parser.add_argument("--stages", nargs="+", choices=stages(), default=list(stages()))
    parser.add_argument("--program", required=True, help="riffle-bench")
    parser.add_argument(
        "--cpu-program", help="another that leaves the GPU alone, for the jobs that need none"
    )
    arguments = parser.parse_args()
    arguments.journals.mkdir(parents=True, exist_ok=True)
    cpu_program = arguments.cpu_program or arguments.program
    machine = Machine(arguments.program, cpu_program, arguments.folders, arguments.journals)
    machine.probe()
    passed = [machine.run(stage, stages()[stage]) for stage in arguments.stages]
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
