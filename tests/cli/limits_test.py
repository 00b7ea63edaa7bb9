"""Files that claim or unpack to too much, with 2 GiB of address space."""

import gzip
import resource
import unittest

from command_test import BANNER, CommandTest

GENERAL = "coordinate real general\n"


def cap_memory() -> None:
    resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))


class Limits(CommandTest):
    def setUp(self) -> None:
        super().setUp()
        if self.attempt("--version", preexec_fn=cap_memory).returncode != 0:
            self.skipTest("the command cannot start under the cap, as with a sanitizer")

    def check_capped(self, message: str, line: str = "transpose a -o out") -> None:
        self.check_refused(f"{line} --threads 2", message, preexec_fn=cap_memory, timeout=120)

    def pack(self, start: str, repeated: str, mebibytes: int) -> None:
        """Gzip streams may follow one another, so the repeated part is packed only once."""
        part = gzip.compress(repeated.encode() * ((1 << 20) // len(repeated)))
        (self.folder / "a").write_bytes(gzip.compress((BANNER + start).encode()) + part * mebibytes)

    def test_sizes_that_cannot_fit(self) -> None:
        for sizes, message in {
            "3 3 1000000000000000": "a: line 2: the number of entries is '1000000000000000'",
            "10000000000000 3 1": "a: line 2: the number of rows is '10000000000000'",
            "2000000000 3 1": "a: line 2: a matrix of 2000000000 rows and 1 entries needs 16000 MB",
            "3 3 100000000": "needs 2800 MB of memory, but the limit here is 2147 MB",
            "268000000 3 1": "a: line 3: out of memory",
        }.items():
            with self.subTest(sizes):
                self.write("a", f"{GENERAL}{sizes}\n1 1 1\n")
                self.check_capped(message)

    def test_an_operand_that_cannot_fit(self) -> None:
        self.write("a", f"{GENERAL}1 2000000000 1\n1 1 1\n")
        self.check_capped("out of memory; the limit here is 2147 MB", "spmv a a -o out")

    def test_archives_that_go_on_and_on(self) -> None:
        many = GENERAL + "3 3 70000000\n"
        for start, repeated, message in [
            (GENERAL, "% note\n", "comments and blanks exceed the limit"),
            (many, " " * 99 + "\n", "comments and blanks exceed the limit"),
            (many, " ", "line 3: the line is longer than the limit"),
            (GENERAL + "3 3 9\n", "1 1 1\n", "line 12: too many entries"),
            (many, "1 1 1\n", "a: the matrix's lines expand more than 200-fold beyond 256 MiB"),
            (many, "1 1 1" + " " * 100 + "\n", "a: the matrix's lines expand more than 200-fold"),
        ]:
            with self.subTest(start=start, repeated=repeated):
                self.pack(start, repeated, 4096)
                self.check_capped(message)

    def test_a_constant_vector_that_packs_as_well_is_read(self) -> None:
        self.pack(f"array real general\n{80 << 15} 1\n", "1." + "0" * 29 + "\n", 80)
        self.assertIn(
            f'"sum_real": {80 << 15}', self.riffle("info a --json --threads 2", preexec_fn=cap_memory)
        )


if __name__ == "__main__":
    unittest.main()
