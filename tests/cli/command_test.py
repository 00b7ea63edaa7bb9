"""Runs the built command, which RIFFLE_COMMAND names, as a user would."""

import gzip
import itertools
import json
import os
import random
import resource
import signal
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

COMMAND = os.path.abspath(os.environ["RIFFLE_COMMAND"])
HELP = subprocess.run([COMMAND, "--help"], capture_output=True, text=True, check=True).stdout
BACKENDS = HELP.split("Backends in this build:")[1].split()
BANNER = "%%MatrixMarket matrix "

Entries = dict[tuple[int, int], complex]


def random_entries(seed: int, rows: int, cols: int, field: str = "real") -> Entries:
    rng = random.Random(seed)
    return {
        (rng.randrange(rows), rng.randrange(cols)): complex(
            rng.uniform(-1, 1), rng.uniform(-1, 1) if field == "complex" else 0
        )
        for _ in range(4 * rows)
    }


def product(a: Entries, b: Entries) -> Entries:
    """Adds each entry's terms left to right, as the library does."""
    c: Entries = {}
    for (i, k), left in sorted(a.items()):
        for (row, j), right in b.items():
            if row == k:
                c[i, j] = c.get((i, j), 0) + left * right
    return c


class CommandTest(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def attempt(self, line: str, **options: Any) -> "subprocess.CompletedProcess[str]":
        return subprocess.run(
            [COMMAND, *line.split()], cwd=self.folder, capture_output=True, text=True, check=False, **options
        )

    def riffle(self, line: str, **options: Any) -> str:
        run = self.attempt(line, **options)
        self.assertEqual(run.returncode, 0, run.stderr)
        return run.stdout

    def check_refused(self, line: str, message: str, **options: Any) -> None:
        (self.folder / "out").write_text("old")
        before = sorted(self.folder.iterdir())
        run = self.attempt(line, **options)
        self.assertEqual((run.returncode, run.stdout), (1, ""), run.stderr)
        self.assertIn(message, run.stderr)
        self.assertEqual((self.folder / "out").read_text(), "old")
        self.assertEqual(sorted(self.folder.iterdir()), before)

    def write(self, name: str, text: str) -> None:
        (self.folder / name).write_text(BANNER + text)

    def save(self, name: str, rows: int, cols: int, entries: Entries) -> None:
        field = "complex" if any(value.imag for value in entries.values()) else "real"
        text = f"coordinate {field} general\n{rows} {cols} {len(entries)}\n"
        for (i, j), value in entries.items():
            text += f"{i + 1} {j + 1} {value.real!r}" + (f" {value.imag!r}\n" if field == "complex" else "\n")
        self.write(name, text)

    def result(self, line: str) -> tuple[str, list[int], list[list[str]]]:
        """The kind, sizes and lines of the output, which every backend must write alike."""
        outputs = set()
        for backend, threads in zip(BACKENDS, itertools.cycle([3, 1, 2])):
            self.riffle(f"{line} -o out.mtx --backend {backend} --threads {threads}")
            outputs.add((self.folder / "out.mtx").read_text())
        self.assertEqual(len(outputs), 1)
        banner, sizes, *lines = outputs.pop().splitlines()
        return banner.removeprefix(BANNER), [int(n) for n in sizes.split()], [line.split() for line in lines]

    def check_matrix(self, line: str, field: str, rows: int, cols: int, expected: Entries) -> None:
        kind, sizes, lines = self.result(line)
        self.assertEqual((kind, sizes), (f"coordinate {field} general", [rows, cols, len(expected)]))
        found = [((int(i) - 1, int(j) - 1), complex(*map(float, value))) for i, j, *value in lines]
        self.assertEqual(found, sorted(expected.items()))


class Info(CommandTest):
    def test_json_has_sizes_sums_and_row_statistics(self) -> None:
        self.write("a.mtx", "coordinate complex general\n4 5 4\n1 1 1 2\n1 5 0.5 0\n3 2 4 -8\n1 2 0 0\n")
        expected = {"rows": 4, "cols": 5, "nnz": 4, "field": "complex", "sum_real": 5.5, "sum_imag": -6}
        expected |= {"row_nnz_min": 0, "row_nnz_max": 3, "row_nnz_mean": 1, "row_nnz_stddev": 1.5**0.5}
        self.assertEqual(json.loads(self.riffle("info a.mtx --json")), expected | {"empty_rows": 2})

    def test_sums_that_are_not_finite_are_strings(self) -> None:
        for first, second, total in [("inf", "1", "inf"), ("-inf", "1", "-inf"), ("inf", "-inf", "nan")]:
            self.write("a.mtx", f"array real general\n2 1\n{first}\n{second}\n")
            self.assertEqual(json.loads(self.riffle("info a.mtx --json"))["sum_real"], total)

    def test_a_matrix_may_have_no_rows(self) -> None:
        self.write("a.mtx", "coordinate real general\n0 3 0\n")
        self.assertEqual(json.loads(self.riffle("info a.mtx --json"))["row_nnz_mean"], 0)

    def test_generators_and_pipes_and_options_on_either_side(self) -> None:
        self.assertRegex(self.riffle("--threads 2 info stencil27:4 --backend tbb"), r"\nnnz +1000\n")
        piped = self.riffle("info /dev/stdin", input=BANNER + "array real general\n1 1\n7\n")
        self.assertRegex(piped, r"\nsum_real +7.0\n")

    def test_a_file_wins_over_a_generator_of_its_name(self) -> None:
        self.write("road", "array real general\n1 1\n7\n")
        self.assertEqual(json.loads(self.riffle("info road --json"))["rows"], 1)


class Operations(CommandTest):
    def test_results_have_the_documented_bits_for_real_complex_and_mixed_operands(self) -> None:
        for first, second in itertools.product(["real", "complex"], repeat=2):
            with self.subTest(first=first, second=second):
                field = "complex" if "complex" in (first, second) else "real"
                a = random_entries(1, 30, 20, first)
                b = random_entries(2, 20, 25, second)
                c = random_entries(3, 30, 20, second)
                x = random_entries(4, 20, 1, second)
                self.save("a", 30, 20, a)
                self.save("b", 20, 25, b)
                self.save("c", 30, 20, c)
                self.save("x", 20, 1, x)
                self.check_matrix("multiply a b", field, 30, 25, product(a, b))
                self.check_matrix("add a c", field, 30, 20, {at: a.get(at, 0) + c.get(at, 0) for at in a | c})
                self.check_matrix("transpose a", first, 20, 30, {(j, i): v for (i, j), v in a.items()})
                kind, sizes, lines = self.result("spmv a x")
                self.assertEqual((kind, sizes), (f"array {field} general", [30, 1]))
                y = product(a, x)
                found = [complex(*map(float, line)) for line in lines]
                self.assertEqual(found, [y.get((i, 0), 0) for i in range(30)])

    def test_zero_dimensions(self) -> None:
        self.save("a", 3, 0, {})
        self.save("b", 0, 2, {})
        self.save("x", 0, 1, {})
        self.check_matrix("multiply a b", "real", 3, 2, {})
        self.check_matrix("add b b", "real", 0, 2, {})
        self.check_matrix("transpose a", "real", 0, 3, {})
        self.assertEqual(self.result("spmv a x")[2], [["0"]] * 3)

    def test_the_output_may_be_an_input_or_compressed_or_standard_output(self) -> None:
        self.save("a", 1, 2, {(0, 1): 5})
        self.riffle("transpose a -o a")
        expected = BANNER + "coordinate real general\n2 1 1\n2 1 10\n"
        self.assertEqual(self.riffle("add a a -o -"), expected)
        self.riffle("add a a -o a.gz")
        self.assertEqual(gzip.decompress((self.folder / "a.gz").read_bytes()).decode(), expected)


class Coloring(CommandTest):
    def test_every_method_and_kind_colors_validly(self) -> None:
        size = 60
        a = random_entries(5, size, size, "complex")
        self.save("a", size, size, a)
        rows = [{j for i, j in a if i == row} for row in range(size)]
        around = [{v} | rows[v] | {i for i, j in a if j == v} for v in range(size)]
        must_differ = {"distance1": [set(edge) for edge in a], "distance2": around, "columns": rows}
        for method, kind in itertools.product(["fast", "best", "greedy", "random"], must_differ):
            with self.subTest(method=method, kind=kind):
                banner, sizes, lines = self.result(f"color a --method {method} --kind {kind}")
                self.assertEqual((banner, sizes), ("array integer general", [size, 1]))
                colors = [int(color) for (color,) in lines]
                self.assertEqual(set(colors), set(range(max(colors) + 1)))
                for group in must_differ[kind]:
                    self.assertEqual(len({colors[v] for v in group}), len(group))

    def test_column_coloring_gives_a_color_to_each_column(self) -> None:
        self.save("a", 1, 3, {(0, 0): 1, (0, 1): 1, (0, 2): 1})
        self.assertEqual(sorted(self.result("color a --kind columns")[2]), [["0"], ["1"], ["2"]])


class Compare(CommandTest):
    def test_json_has_a_record_for_each_matrix_operation_and_backend(self) -> None:
        self.save("complex.mtx", 30, 30, random_entries(6, 30, 30, "complex"))
        ops = ["spgemm", "spmv", "color_fast"]
        line = f"compare --ops {','.join(ops)} stencil7:4 complex.mtx --json --threads 2"
        records = json.loads(self.riffle(line))
        self.assertEqual(len(records), 2 * len(ops) * len(BACKENDS))
        self.assertEqual({(r["op"], r["backend"]) for r in records}, set(itertools.product(ops, BACKENDS)))
        self.assertEqual(len({(r["matrix"], r["op"], r["checksum"]) for r in records}), 2 * len(ops))
        for record in records:
            self.assertGreater(record["ms"], 0)
            self.assertEqual("colors" in record, record["op"] == "color_fast")

    def test_either_option_chooses_backends(self) -> None:
        for option in ["--backend", "--backends"]:
            records = json.loads(self.riffle(f"compare road:5 --ops add {option} {BACKENDS[-1]} --json"))
            self.assertEqual([record["backend"] for record in records], BACKENDS[-1:])


class Failures(CommandTest):
    def test_each_mistake_exits_with_1_names_its_cause_and_loses_nothing(self) -> None:
        self.save("wide", 2, 3, {})
        self.save("x", 2, 1, {})
        self.write("bad.mtx", "coordinate real general\n2 2 1\n1 3 1\n")
        for line, message in {
            "": "Usage",
            "invert wide": "invert",
            "transpose wide": "--output is required",
            "transpose wide -o out --threads 0": "--threads",
            "transpose wide -o out --backend metal": "no backend 'metal'",
            "transpose wide -o none/out": "none/out: cannot be written",
            "transpose none.mtx -o out": "none.mtx: No such file",
            "transpose road:x -o out": "road:x: the size must be",
            "add wide bad.mtx -o out": "bad.mtx: line 3: the column is '3'",
            "multiply wide wide -o out": "3 columns but b has 2 rows",
            "add wide x -o out": "add: ",
            "spmv wide x -o out": "spmv: ",
            "spmv wide wide -o out": "wide: a vector has one column",
            "color wide -o out --method slow": "--method",
            "compare road:5 --ops invert": "invert",
            "compare road:5 --backends metal": "metal",
            "compare road:5 --html none/out": "none/out: cannot be written",
            "compare --html bad.mtx": "bad.mtx is named like a matrix",
            "compare bad.mtx --html out": "bad.mtx: line 3",
        }.items():
            with self.subTest(line):
                self.check_refused(line, message)

    def test_a_write_that_runs_out_of_room(self) -> None:
        def limit_file_size() -> None:
            resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))

        self.check_refused("transpose road:50 -o out", "out: cannot be written", preexec_fn=limit_file_size)
        run = self.attempt("compare road:5 --ops add --threads 1 --html out", preexec_fn=limit_file_size)
        self.assertEqual(run.returncode, 1)
        self.assertIn("out: cannot be written", run.stderr)
        self.assertEqual({path.name: path.read_text() for path in self.folder.iterdir()}, {"out": "old"})

    def test_a_full_device(self) -> None:
        for line in ["transpose road:5 -o", "compare road:5 --ops add --threads 1 --html"]:
            run = self.attempt(f"{line} /dev/full")
            self.assertEqual(run.returncode, 1)
            self.assertIn("/dev/full: cannot be written: No space left", run.stderr)

    def test_an_interrupt_leaves_no_output(self) -> None:
        os.mkfifo(self.folder / "pipe")
        for line, ending in itertools.product(
            ["transpose pipe -o out", "compare road:5 pipe --ops add --threads 1 --json --html out"],
            [signal.SIGTERM, signal.SIGKILL],
        ):
            # The pipe opens only once the command reads it, which is after it has begun its output.
            with (
                subprocess.Popen([COMMAND, *line.split()], cwd=self.folder) as run,
                open(self.folder / "pipe", "w"),
            ):
                run.send_signal(ending)
                self.assertEqual(run.wait(), -ending)
            self.assertFalse((self.folder / "out").exists())


if __name__ == "__main__":
    unittest.main()
