"""Checks that includes only point down the layers of docs/architecture.md. Prints each fault."""

from __future__ import annotations

import graphlib
import posixpath
import re
import sys
from collections.abc import Iterator
from enum import IntEnum
from pathlib import Path

INCLUDE = re.compile(r'\s*#\s*include\s*[<"]([^>"]+)')
RUNTIME = re.compile(r"omp\.h|(oneapi/)?tbb\b|cuda|cooperative_groups")
VENDOR = re.compile(r"cub/|thrust/|cusparse|cublas|mkl|GraphBLAS")
ONE_BACKEND = re.compile(r"backends/\w+/")
PROGRAMS = {"bindings", "cli", "compare", "io"}
# These compile kernels into the caller's file, so they stand above the operations.
CUSTOM = re.compile(r"include/riffle/custom_\w+\.hpp")
TBB_EXECUTOR = "include/riffle/tbb.hpp"


class Layer(IntEnum):
    backend = 0
    team = 1
    primitives = 2
    operation = 3
    program = 4


class Tree:
    """The library's files, by their paths from the root."""

    def __init__(self, root: Path) -> None:
        paths = (path for folder in ("backends", "include", "src") for path in (root / folder).rglob("*"))
        self.lines = {
            path.relative_to(root).as_posix(): path.read_text(encoding="utf-8").splitlines()
            for path in sorted(paths)
            if path.suffix in (".hpp", ".cpp", ".h", ".c", ".cu", ".cuh")
        }

    def includes(self, file: str) -> Iterator[tuple[int, str, str | None]]:
        """The line, the name as written, and the library's file that it means, if any."""
        for number, line in enumerate(self.lines[file], 1):
            if match := INCLUDE.match(line):
                name = match[1]
                beside = posixpath.normpath(posixpath.join(posixpath.dirname(file), name))
                places = (beside, f"src/{name}", f"include/{name}", name.removeprefix("riffle/"))
                yield number, name, next((place for place in places if place in self.lines), None)

    def declares_kernels(self, header: str, seen: frozenset[str] = frozenset()) -> bool:
        targets = {to for _, _, to in self.includes(header) if to and to.startswith("include/")} - seen
        return "/detail/kernels/" in header or any(
            self.declares_kernels(to, seen | targets) for to in targets
        )

    def layer(self, file: str) -> Layer:
        top, folder = file.split("/")[:2]
        if top == "backends":
            return Layer.backend
        if CUSTOM.fullmatch(file) or folder in PROGRAMS:
            return Layer.program
        if top == "include":  # A header that declares no kernel holds types and errors, for every layer.
            return Layer.operation if self.declares_kernels(file) else Layer.backend
        return Layer[folder] if folder in ("team", "primitives") else Layer.operation


def include_fault(tree: Tree, file: str, name: str, target: str | None) -> str | None:
    if target is None:
        if VENDOR.match(name):
            return "vendor libraries belong in perf/"
        # A program chooses its own threads and arenas, as any caller does.
        allowed = file.startswith("backends/") or file == TBB_EXECUTOR or file.split("/")[1] in PROGRAMS
        if RUNTIME.match(name) and not allowed:
            return "CUDA, OpenMP and TBB headers belong in backends/"
        return None
    if file.startswith("include/") and not CUSTOM.fullmatch(file):
        if target.startswith("src/") or CUSTOM.fullmatch(target):
            return "a public header cannot need src/"
        return None
    own, other = tree.layer(file), tree.layer(target)
    if other > own:
        return f"the {own.name} layer is below the {other.name} layer"
    if Layer.backend < own < Layer.program and ONE_BACKEND.match(target):
        return "a kernel cannot name one backend"
    return None


def cycle_faults(tree: Tree) -> Iterator[str]:
    uses: dict[str, set[str]] = {}
    for file in tree.lines:
        if file.startswith("src/") and tree.layer(file) == Layer.operation:
            folders = {to.split("/")[1] for _, _, to in tree.includes(file) if to and to.startswith("src/")}
            own = file.split("/")[1]
            uses.setdefault(own, set()).update(folders - {own})
    try:
        graphlib.TopologicalSorter({folder: sorted(used) for folder, used in uses.items()}).prepare()
    except graphlib.CycleError as error:
        yield f"src: these folders include each other: {' -> '.join(reversed(error.args[1]))}"


def faults(root: Path) -> Iterator[str]:
    tree = Tree(root)
    if not tree.lines:
        yield f"{root}: has no source files"
    for file, lines in tree.lines.items():
        for number, name, target in tree.includes(file):
            if why := include_fault(tree, file, name, target):
                yield f"{file}:{number}: includes {name}, but {why}"
        for number, line in enumerate(lines, 1):
            if re.search(r"\bKokkos::(\w+::)*Impl\b", line):
                yield f"{file}:{number}: Kokkos::Impl is private to Kokkos"
    yield from cycle_faults(tree)


if __name__ == "__main__":
    sys.exit("\n".join(faults(Path(__file__).resolve().parents[2])) or None)
