"""The figures that perf/report.py derives from a small journal."""

import json
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

REPORT = Path(__file__).parents[2] / "perf" / "report.py"


def record(backend: str, ms: float, **changes: Any) -> dict[str, Any]:
    usual = {"error": "", "floor_ms": ms / 2, "plan_ms": None, "colors": None, "checksum": "a"}
    own = backend in ("cuda", "openmp", "tbb")
    return {"backend": backend, "ms": ms, "is_peer": not own, "on_device": "cu" in backend} | usual | changes


def entries(matrix: str) -> int:
    return int(matrix.partition(":")[2] or 9)


def journal(card: str, op: str, cases: dict[str, list[dict[str, Any]]], threads: int = 2) -> str:
    run = {"commit": "c", "gpu": card, "cpu": "x", "threads": threads, "versions": {}, "missing_peers": []}
    lines: list[dict[str, Any]] = [{"run": run | {"host_bandwidth": 1e10, "device_bandwidth": 1e12}}]
    for matrix, records in cases.items():
        lines.append(
            {
                "outcome": {
                    "matrix": matrix,
                    "op": op,
                    "entries": entries(matrix),
                    "skipped": "",
                    "records": records,
                }
            }
        )
    return "".join(f"{json.dumps(line)}\n" for line in lines)


def run_report(text: str, *options: str) -> str:
    with tempfile.NamedTemporaryFile("w") as file:
        print(text, end="", file=file, flush=True)
        return subprocess.check_output([sys.executable, "-B", REPORT, file.name, *options], text=True)


def report(card: str, op: str, cases: dict[str, list[dict[str, Any]]]) -> str:
    return run_report(journal(card, op, cases))


def chart(*journals: str) -> tuple[list[str], list[dict[str, str]]]:
    """The words of the chart, and its dots."""
    with tempfile.TemporaryDirectory() as folder:
        for page in ("README.md", "times.md"):
            shutil.copy(REPORT.with_name(page), folder)
        run_report("".join(journals), "--update", folder)
        picture = ElementTree.parse(Path(folder, "speed.svg"))
    words = [text.text or "" for text in picture.findall("{*}text")]
    return words, [dot.attrib for dot in picture.findall("{*}circle")]


class RankingTest(unittest.TestCase):
    def test_the_worst_loss_and_the_steepest_growth_are_named(self) -> None:
        cases = {
            "tall": [record("openmp", 4), record("std", 1)],
            "road": [record("openmp", 2), record("std", 1)],
            "banded": [record("openmp", 1), record("std", 16)],
            "arrow:10": [record("openmp", 1)],
            "arrow:100": [record("openmp", 9)],
            "arrow:1000": [record("openmp", 270)],
            "arrow:5000": [record("openmp", 99999)],
        }
        text = report("", "add", cases)
        self.assertIn("| `add` | 2.00 | 0.250 (tall) | 30.0 (arrow:100 to 1000) |", text)
        self.assertIn("| `add` | tall | 0.250 | 2.00 | 2 |", text)


class ChartTest(unittest.TestCase):
    def test_every_matrix_is_a_dot_on_a_log_axis_and_latency_cases_leave_the_mean(self) -> None:
        cases = {
            "road": [record("openmp", 1), record("std", 2), record("onemkl", 3)],
            "m/one.mtx": [record("openmp", 1), record("std", 8)],
            "m/tiny.mtx": [record("openmp", 0.02), record("std", 0.01)],
        }
        words, (half, double, eightfold, *_) = chart(journal("", "add", cases))
        self.assertEqual(words[words.index("Add") :][:3], ["Add", "1 of 3", "4.00×"])
        self.assertAlmostEqual(float(double["cx"]) * 2, float(half["cx"]) + float(eightfold["cx"]), delta=0.2)
        self.assertEqual(half["fill"], "none")
        self.assertNotEqual(half["stroke"], double["fill"])

    def test_the_panels_are_the_gpu_and_the_most_threads(self) -> None:
        both = [record("cuda", 1), record("cusparse", 5), record("openmp", 2), record("std", 6)]
        few = [record("openmp", 1), record("std", 7)]
        words, _ = chart(journal("any", "add", {"road": both}, 16), journal("", "add", {"road": few}))
        self.assertEqual([word.split(":")[0] for word in words if ":" in word], ["GPU", "CPU, 16 threads"])
        self.assertEqual([word for word in words if ".00" in word], ["5.00×", "3.00×"])

    def test_a_journal_without_peers_says_so(self) -> None:
        words, dots = chart(journal("", "add", {"road": [record("openmp", 1)]}))
        self.assertEqual((words, dots), (["No main operation was timed against a peer."], []))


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
