"""Runs a PETSc program with and without the plug-in, and compares its results and reads its counters.

usage: against_plain_aij.py PLUG_IN COMMAND...
"""

import math
import re
import subprocess
import sys

plug_in, *command = sys.argv[1:]
faults = []


def run(options: str, *more: str) -> tuple[dict[str, float], str]:
    output = subprocess.check_output([*command, *options.split(), *more], text=True)
    return {
        name: float(value) for name, value in re.findall(r"^result (.*) = (.*)$", output, re.MULTILINE)
    }, output


def compare(expected: dict[str, float], found: dict[str, float]) -> None:
    if found.keys() != expected.keys() or len(found) < 50:
        faults.append(f"{len(found)} results, against {len(expected)} of plain AIJ")
    for name in found.keys() & expected.keys():
        tolerance = 1e-6 if name.startswith("approximate") else 1e-11
        if not math.isclose(found[name], expected[name], rel_tol=tolerance):
            faults.append(f"{name} is {found[name]}, but {expected[name]} with plain AIJ")


def count(log: str, stage: str, event: str) -> float:
    """The fewest calls on any rank: -log_view gives the most, and the ratio of the most to the fewest."""
    table = re.split(rf"--- Event Stage \d+: {stage}\n", log)[1].split("--- Event Stage")[0]
    row = re.search(rf"^{event} +(\d+) +([\d.]+)", table, re.MULTILINE)
    return int(row[1]) / float(row[2]) if row and float(row[2]) > 0 else 0


RIFFLE = "-mat_seqaij_type seqaijriffle -mat_coloring_type riffle -log_view"
BACKEND = "-matptap_via backend -matmatmult_via backend -mattransposematmult_via backend"

plain, _ = run("")
compare(plain, run(RIFFLE, "-dll_append", plug_in)[0])
REUSE = "-reuse_with_new_entries -reuse_with_another_matrix 0"
results, log = run(f"{RIFFLE} {BACKEND} {REUSE}", "-dll_append", plug_in)
compare(plain, results)

for stage, event in [
    ("products", "RiffleMult"),
    ("products", "RiffleMultTr"),
    ("products", "RiffleCopy"),
    ("products", "RiffleProduct"),
    ("products", "RifflePlan"),
    ("gamg", "RiffleMult"),
    ("gamg", "RifflePtAP"),
    ("jacobian", "RiffleColor"),
    ("neighbours", "RiffleColor"),
]:
    print(f"{stage}: {count(log, stage, event):g} {event}")
    if count(log, stage, event) == 0:
        faults.append(f"on some rank, {stage} never reached {event}")
if count(log, "gamg", "RifflePtAP") < count(log, "gamg", "MatPtAPNumeric"):
    faults.append("some of GAMG's Galerkin products did not run in Riffle")

sys.exit("\n".join(faults) or None)
