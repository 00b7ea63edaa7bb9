"""The figures that perf/report.py derives from a small journal."""

import json
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any

REPORT = Path(__file__).parents[2] / "perf" / "report.py"


def record(backend: str, ms: float, **changes: Any) -> dict[str, Any]:
    usual = {"error": "", "floor_ms": ms / 2, "plan_ms": None, "colors": None, "checksum": "a"}
    own = backend in ("cuda", "openmp", "tbb")
    return {"backend": backend, "ms": ms, "is_peer": not own, "on_device": "cu" in backend} | usual | changes


def report(card: str, op: str, cases: dict[str, list[dict[str, Any]]]) -> str:
    run = {"commit": "c", "gpu": card, "cpu": "x", "threads": 2, "versions": {}, "missing_peers": []}
    lines: list[dict[str, Any]] = [{"run": run | {"host_bandwidth": 1e10, "device_bandwidth": 1e12}}]
    for matrix, records in cases.items():
        lines.append(
            {"outcome": {"matrix": matrix, "op": op, "entries": 9, "skipped": "", "records": records}}
        )
    with tempfile.NamedTemporaryFile("w") as journal:
        print(*map(json.dumps, lines), sep="\n", file=journal, flush=True)
        return subprocess.check_output([sys.executable, "-B", REPORT, journal.name], text=True)


class ReportTest(unittest.TestCase):
    def test_means_are_by_group_over_the_fastest_peer_without_latency_cases(self) -> None:
        text = report(
            "any",
            "add",
            {
                "road": [record("cuda", 1), record("cusparse", 2), record("cub", 3)],
                "text": [record("cuda", 1), record("cusparse", 9), record("cub", 8)],
                "m/one.mtx": [record("cuda", 1), record("cusparse", 5)],
                "m/tiny.mtx": [record("cuda", 0.02), record("cusparse", 0.01)],
            },
        )
        self.assertIn("| `add` | 4.00 / 5.00 | 0.500 (tiny) | 1 of 4 | - / - | 2.00 / 2.00 |", text)
        self.assertIn("| GPU | cuda | kokkos-kernels-cuda | cusparse | cub | Speed-up |", text)

    def test_recorded_times_scale_with_cusparse_on_another_card(self) -> None:
        case = {"road": [record("cuda", 1), record("cusparse", 2 * 3.48)]}
        self.assertIn("count too | 2.72 / - |", report("NVIDIA H100 80GB HBM3", "spgemm", case))
        self.assertIn("count too | 5.44 / - |", report("another", "spgemm", case))

    def test_failures_and_different_bits_are_listed(self) -> None:
        records = [record("openmp", 2), record("tbb", 3, checksum="b"), record("std", 0, error="no room")]
        text = report("", "add", {"road": records})
        self.assertIn("differ between backends: `add` on road, of 1", text)
        self.assertIn("- std failed `add` on road: no room", text)

    def test_a_target_holds_for_both_groups_and_needs_latency_cases_level(self) -> None:
        def verdict(real_peer: float, tiny_peer: float) -> str:
            cases = {
                "road": [record("cuda", 1), record("cusparse", 6)],
                "m/one.mtx": [record("cuda", 1), record("cusparse", real_peer)],
                "m/tiny.mtx": [record("cuda", 0.02), record("cusparse", tiny_peer)],
            }
            line = next(
                line for line in report("any", "add", cases).splitlines() if "| `add` | GPU |" in line
            )
            return line.split("|")[-2].strip()

        self.assertEqual(verdict(5, 0.02), "met")
        self.assertEqual(verdict(4.9, 0.02), "**missed**")
        self.assertEqual(verdict(5, 0.01), "**missed** in a latency case")
        self.assertIn("targets are not measured, for *GPU*", report("any", "add", {}))

    def test_recorded_colorings_share_one_scale(self) -> None:
        cases = {
            "road": [record("cuda", 1), record("cusparse", 34.9 / 4)],
            "stencil7": [record("cuda", 1), record("cusparse", 6.72)],
        }
        text = report("another", "color_fast", cases)
        self.assertIn("scaled by 0.500", text)
        self.assertIn("| 0.352 / 4 |", text)


if __name__ == "__main__":
    unittest.main()
