"""`riffle diff` on saved comparisons."""

import json
import unittest

from command_test import BACKENDS, CommandTest


def record(matrix: str, checksum: str, backend: str = "openmp", op: str = "spmv", **more: str) -> dict:
    """As release 0.1.0 wrote it, unless there is more."""
    return {"matrix": matrix, "op": op, "backend": backend, "ms": 1.5, "checksum": checksum * 16} | more


class Diff(CommandTest):
    def diff(self, status: int, *runs: list[dict]) -> str:
        for number, run in enumerate(runs):
            (self.folder / f"{number}.json").write_text(json.dumps(run))
        result = self.attempt("diff " + " ".join(f"{number}.json" for number in range(len(runs))))
        self.assertEqual((result.returncode, result.stderr), (status, ""), result.stdout)
        return " ".join(result.stdout.split())

    def test_real_runs_agree_until_the_matrix_changes(self) -> None:
        def run(name: str, value: float, backend: str) -> list[dict]:
            self.save(name, 2, 2, {(0, 1): value, (1, 0): 3})
            line = f"compare {name} road:5 --ops spgemm,spmv --backend {backend} --threads 1 --json"
            return json.loads(self.riffle(line))

        (self.folder / "data").mkdir()
        first = run("a.mtx", 2, BACKENDS[0])
        self.assertIn("in common: 4 of 4.", self.diff(0, first, run("data/a.mtx", 2, BACKENDS[-1])))
        table = self.diff(1, first, run("a.mtx", 5, BACKENDS[-1]))
        self.assertEqual(table.count("DIFFER, as do the matrices"), 2)
        self.assertIn("Bits differ in 2 of 4 cases.", table)

    def test_the_table_has_a_column_for_each_backend_of_each_file(self) -> None:
        gpu = [record("m", "a", "cuda"), record("m", "a"), record("m", "b", "cuda", "add")]
        self.assertEqual(
            self.diff(0, gpu, [record("m", "a", "tbb", version="9.1")]),
            "[1] 0.json [2] 1.json, from Riffle 9.1 m operation [1] cuda ms [1] openmp ms [2] tbb ms bits "
            "spmv 1.50 1.50 1.50 same add 1.50 - - only in [1] "
            "Bits are the same in every case that the files have in common: 1 of 2.",
        )

    def test_any_difference_fails_and_shows_who_has_which_bits(self) -> None:
        a, b = record("m", "a"), record("m", "b", "cuda")
        self.assertIn(
            f"DIFFER {'a' * 16} [1] openmp [2] openmp {'b' * 16} [3] cuda", self.diff(1, [a], [a], [b])
        )
        self.assertIn("Bits differ in 1 of 2", self.diff(1, [a, b, record("n", "c")], [record("n", "c")]))
        self.assertIn("as do the versions", self.diff(1, [a | {"version": "1"}], [b | {"version": "2"}]))

    def test_files_with_no_case_in_common_fail(self) -> None:
        a = record("m", "a")
        for others in [[[]], [[record("n", "a")]], [[record("m", "a", op="add")]], [[a], [record("n", "a")]]]:
            self.assertIn("no case in common", self.diff(1, [a], *others))

    def test_peers_neither_differ_nor_agree(self) -> None:
        a = record("m", "a")
        self.assertNotIn("cusparse", self.diff(0, [a, record("m", "b", "cusparse")], [a]))
        self.assertIn("no record of Riffle's backends", self.diff(1, [a], [record("m", "a", "onemkl")]))

    def test_folders_and_packing_count_only_where_they_tell_matrices_apart(self) -> None:
        for name in ["./m.mtx", "/scratch/m/m.mtx.zst", "../m.tar.gz"]:
            self.assertIn("1 of 1", self.diff(0, [record("data/m.mtx", "a")], [record(name, "a")]))
        here = [record("x/m.mtx", "a"), record("y/m.mtx", "b")]
        self.assertIn(
            "2 of 2", self.diff(0, here, [record("/big/y/m.mtx", "b"), record("/big/x/m.mtx", "a")])
        )
        self.assertIn("1 of 2", self.diff(0, here, [record("/big/y/m.mtx", "b")]))
        self.assertIn("no case in common", self.diff(1, here, [record("m.mtx", "a")]))
        twins = [record("m.mtx", "a"), record("m.mtx.gz", "b")]
        self.assertIn("2 of 2", self.diff(0, twins, twins))

    def test_a_byte_order_mark_and_crlf(self) -> None:
        text = json.dumps([record("m", "a")], indent=1)
        (self.folder / "a").write_text(text)
        (self.folder / "b").write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
        self.assertIn("1 of 1", self.riffle("diff a b"))

    def test_other_files_are_refused_by_name(self) -> None:
        good = record("m", "a")
        text = json.dumps([good])
        (self.folder / "a").write_text(text)
        for content, cause in {
            b"": "it stops being JSON in UTF-8 at byte 1",
            b"%%MatrixMarket": "it stops being JSON in UTF-8 at byte 1",
            text.encode("utf-16"): "it stops being JSON in UTF-8 at byte 1",
            text[:-1].encode(): f"it stops being JSON in UTF-8 at byte {len(text)}",
            b'{"rows": 3}': "it is not a list",
            b"[3]": "record 1 has no text 'matrix'",
            json.dumps([good, good | {"checksum": None}]).encode(): "record 2 has no text 'checksum'",
            json.dumps([good | {"ms": "1"}]).encode(): "record 1 has no number 'ms'",
        }.items():
            with self.subTest(content):
                (self.folder / "b").write_bytes(content)
                self.check_refused(
                    "diff a b", f"b: this is not the output of 'riffle compare --json': {cause}"
                )
        self.check_refused("diff a none", "none: No such file")
        self.check_refused("diff a .", ".: Is a directory")
        self.check_refused("diff a", "At least 2")


if __name__ == "__main__":
    unittest.main()
