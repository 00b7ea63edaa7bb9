"""Each rule of layers.py, on a small tree with one planted fault."""

import tempfile
import unittest
from pathlib import Path

from layers import faults

SOUND = {
    "backends/cuda/team.hpp": "#include <cuda_runtime.h>\n#include <riffle/types.hpp>",
    "include/riffle/types.hpp": "",
    "include/riffle/add.hpp": "#include <riffle/detail/kernels/add.hpp>",
    "include/riffle/detail/kernels/add.hpp": "#include <riffle/types.hpp>",
    "include/riffle/custom_merge.hpp": '#include "merge/tile.hpp"',
    "src/team/scan.hpp": "#include <riffle/types.hpp>",
    "src/primitives/scan.hpp": '#include "team/scan.hpp"',
    "src/merge/tile.hpp": '#include "primitives/scan.hpp"',
    "src/add/add.hpp": '#include "merge/tile.hpp"',
    "src/cli/cli.hpp": "#include <riffle/add.hpp>",
}
PLANTED = [
    ("backends/pool.hpp", '#include "team/scan.hpp"', "backend layer is below the team layer"),
    ("src/team/sort.hpp", '#include "../primitives/scan.hpp"', "team layer is below the primitives layer"),
    ("src/primitives/fill.hpp", '#include "add/add.hpp"', "below the operation layer"),
    ("src/team/sort.hpp", "#include <riffle/add.hpp>", "below the operation layer"),
    ("src/add/pair.hpp", '#include "cli/cli.hpp"', "below the program layer"),
    ("src/add/pair.hpp", "#include <riffle/backends/cuda/team.hpp>", "cannot name one backend"),
    ("include/riffle/spmv.hpp", '#include "team/scan.hpp"', "cannot need src/"),
    ("include/riffle/spmv.hpp", "#include <riffle/custom_merge.hpp>", "cannot need src/"),
    ("src/add/pair.hpp", "#include <omp.h>", "belong in backends/"),
    ("src/add/pair.hpp", "#  include <oneapi/tbb/task_arena.h>", "belong in backends/"),
    ("include/riffle/spmv.hpp", "#include <cuda_runtime.h>", "belong in backends/"),
    ("backends/cuda/sort.hpp", "#include <cub/cub.cuh>", "belong in perf/"),
    ("backends/pool.hpp", "Kokkos::Impl::throw_runtime_exception(text);", "private to Kokkos"),
    ("src/merge/rounds.hpp", '#include "add/add.hpp"', "include each other"),
]


def faults_of(files):
    with tempfile.TemporaryDirectory() as root:
        for name, text in files.items():
            Path(root, name).parent.mkdir(parents=True, exist_ok=True)
            Path(root, name).write_text(text)
        return list(faults(Path(root)))


class LayersTest(unittest.TestCase):
    def test_a_sound_tree_passes(self):
        self.assertEqual(faults_of(SOUND), [])

    def test_each_fault_is_found(self):
        for name, text, why in PLANTED:
            with self.subTest(name=name, text=text):
                (fault,) = faults_of(SOUND | {name: text})
                self.assertIn(why, fault)


if __name__ == "__main__":
    unittest.main()
