"""Compiles the fenced blocks of one language in README.md and docs/*.md, or runs those of Python.

usage: snippets.py cpp|c|fortran|python COMMAND...

A fragment becomes the body of a function. The names that it takes as given are declared in context/: for C++
in common.hpp, which PAGE.hpp may add to or override; for C in common.h; for Fortran in common.f90. A page's
Python blocks run in order, as one script.
"""

from __future__ import annotations

import re
import subprocess
import sys
import tempfile
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CONTEXT = Path(__file__).resolve().with_name("context")
FENCE = re.compile(r"^( *)```(.*)\n((?:.*\n)*?)\1```$", re.MULTILINE)
INCLUDE = re.compile(r"^#include.*", re.MULTILINE)
UNCHECKED = {"", "sh", "cmake", "json", "text"}
# A block that includes one of these is left out where the other library is not installed.
NEEDS = {"riffle/eigen.hpp": "Eigen/SparseCore", "riffle/kokkos_kernels.hpp": "KokkosSparse_CrsMatrix.hpp"}


@dataclass(frozen=True)
class Block:
    page: Path
    line: int
    language: str
    code: str

    @property
    def page_name(self) -> str:
        return re.sub(r"\W", "_", self.page.stem.lower())

    @property
    def name(self) -> str:
        return f"{self.page_name}_{self.line}"

    def located(self, code: str) -> str:
        """Makes the compiler name the page and line."""
        return f'#line {self.line} "{self.page}"\n{code}'


def blocks_of(page: Path) -> Iterator[Block]:
    text = page.read_text(encoding="utf-8")
    for match in FENCE.finditer(text):
        yield Block(page, text.count("\n", 0, match.start(3)) + 1, match[2], textwrap.dedent(match[3]))


def c_definition(block: Block) -> tuple[str, str]:
    """The includes, and the rest as a function."""
    rest = INCLUDE.sub("", block.code)
    if "int main(" in rest:
        rest = block.located(rest.replace("int main(", f"int {block.name}("))
    else:
        rest = f"void {block.name}(void) {{\n{block.located(rest)}}}"
    return "\n".join(INCLUDE.findall(block.code)), rest


def cpp_sources(blocks: list[Block]) -> list[str]:
    """One file for all pages, since most of the time goes into Kokkos's headers."""
    parts = [f'#include "{CONTEXT}/common.hpp"']
    for block in blocks:
        includes, function = c_definition(block)
        if (own := CONTEXT / f"{block.page_name}.hpp").exists():
            includes += f'\n#include "{own}"'
        part = f"{includes}\nnamespace manual::{block.page_name}_page {{\n{function}\n}}"
        for header, other in NEEDS.items():
            if header in includes:
                note = block.located(f'#pragma message "not checked, for lack of {other}"')
                part = f"#if __has_include(<{other}>)\n{part}\n#else\n{note}\n#endif"
        parts.append(part)
    return ["\n".join(parts)]


def c_sources(blocks: list[Block]) -> list[str]:
    return [
        "\n".join([f'#include "{CONTEXT}/common.h"', *("\n".join(c_definition(block)) for block in blocks)])
    ]


def fortran_sources(blocks: list[Block]) -> list[str]:
    parts = [(CONTEXT / "common.f90").read_text(encoding="utf-8")]
    for block in blocks:
        parts.append(
            f"subroutine {block.name}\nuse manual\nimplicit none\n{block.located(block.code)}end subroutine"
        )
    return ["\n".join(parts)]


def python_sources(blocks: list[Block]) -> list[str]:
    """Every line keeps its number in the page."""
    scripts: dict[Path, str] = {}
    for block in blocks:
        if re.search(r"\b(torch|cupyx?)\b", block.code):
            print(f"{block.page}:{block.line}: not run, since it needs more than NumPy and SciPy")
            continue
        script = scripts.get(block.page, f"# {block.page}")
        scripts[block.page] = script + "\n" * (block.line - 1 - script.count("\n")) + block.code
    return list(scripts.values())


LANGUAGES = {
    "cpp": (cpp_sources, ".cpp", ["-fsyntax-only"]),
    "c": (c_sources, ".c", ["-fsyntax-only"]),
    "fortran": (fortran_sources, ".F90", ["-fsyntax-only"]),
    "python": (python_sources, ".py", []),
}


def main(language: str, *command: str) -> None:
    blocks = [
        block for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))] for block in blocks_of(page)
    ]
    for block in blocks:
        if block.language not in UNCHECKED | LANGUAGES.keys():
            sys.exit(f"{block.page}:{block.line}: no test knows the language {block.language!r}")
    chosen = [block for block in blocks if block.language == language]
    if not chosen:
        sys.exit(f"the manual has no blocks of {language}")
    sources, suffix, options = LANGUAGES[language]
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "snippets").with_suffix(suffix)
        for source in sources(chosen):
            file.write_text(source + "\n", encoding="utf-8")
            if subprocess.run([*command, *options, file], cwd=folder, check=False).returncode != 0:
                sys.exit(f"a block failed in the source that starts with: {source.splitlines()[0]}")
    print(f"{len(chosen)} blocks of {language}")


if __name__ == "__main__":
    main(*sys.argv[1:])
