"""The page of `compare --html`, which is well formed enough to read as XML."""

import json
import unittest
from xml.etree import ElementTree

from command_test import BACKENDS, CommandTest


def text_of(element: ElementTree.Element) -> str:
    return "".join(element.itertext())


def charts(page: ElementTree.Element, label: str) -> list[ElementTree.Element]:
    return page.findall(f".//svg[@aria-label='{label}']")


class Page(CommandTest):
    def page(self) -> ElementTree.Element:
        source = (self.folder / "page.html").read_text(encoding="utf-8")
        self.assertNotRegex(source, r"<(script|img|link|iframe)|href=|url\(|@import")
        return ElementTree.fromstring(source)

    def test_it_shows_the_machine_the_matrix_times_scaling_and_bits(self) -> None:
        self.save("a.mtx", 3, 4, {(1, 0): 1, (1, 1): 1, (1, 3): 1, (2, 2): 1})
        line = "compare a.mtx --ops spgemm,spmv,color_fast --threads 3 --json --html page.html"
        records = json.loads(self.riffle(line))
        page = self.page()

        names_and_values = page.find(".//dl").itertext()
        facts = {name: next(names_and_values) for name in names_and_values}
        self.assertEqual((facts["Threads"], facts["Riffle"]), ("3", self.riffle("--version").split()[1]))
        self.assertRegex(facts["Copy bandwidth"], r"[\d.]+ GB/s on the CPU")
        self.assertEqual(facts["GPU"] != "None in use", "cuda" in BACKENDS)

        (pattern,) = charts(page, "Pattern")
        self.assertEqual(
            [path.get("d") for path in pattern.iter("path")], ["M0 1H2v1H0zM3 1H4v1H3zM2 2H3v1H2z"]
        )
        (lengths,) = charts(page, "Row lengths")
        self.assertEqual(list(lengths.itertext()), ["0", "1", "1", "1", "2\u20133", "1"])

        self.assertEqual(
            [code.text for code in page.iter("code")], [record["checksum"] for record in records]
        )
        bars = charts(page, "Time against the memory floor")
        for number, record in enumerate(records):
            chart = bars[number]
            share = float(chart.find("line").get("x1")) / float(chart.find("rect").get("width"))
            self.assertAlmostEqual(share * record["ms"] / record["floor_ms"], 1, places=3)
        self.assertIn("skipped: not square", text_of(page))

        scaled = len({"openmp", "tbb"} & set(BACKENDS))
        points = [
            dot.text for chart in charts(page, "Speed-up against threads") for dot in chart.iter("title")
        ]
        self.assertEqual([point.split()[-1] for point in points], ["1", "2", "3"] * 2 * scaled)
        if scaled:
            self.assertIn("Bits are the same in 2 of 2 compared cases.", text_of(page))

    def test_names_stay_text_and_empty_matrices_have_pictures(self) -> None:
        names = ["<script>alert('é')&amp;\"-->.mtx", "a\udcff\x01b.mtx"]
        self.save(names[0], 0, 0, {})
        self.save(names[1], 2, 0, {})
        line = f"compare {' '.join(names)} <b>gone.mtx --ops add --threads 1 --json --html page.html"
        self.assertEqual(self.attempt(line).returncode, 1)
        page = self.page()
        self.assertEqual([heading.text for heading in page.iter("h2")], [names[0], "a\ufffd\ufffdb.mtx"])
        self.assertEqual([item.text for item in page.iter("li")], ["<b>gone.mtx: No such file or directory"])
        self.assertEqual(len(charts(page, "Pattern")), 2)
        self.assertNotRegex(str([element.attrib for element in page.iter()]), r"\b(nan|inf)\b")


if __name__ == "__main__":
    unittest.main()
