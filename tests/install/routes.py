"""Each way into Riffle, taken by a real program in a temporary folder.

usage: routes.py BUILD_FOLDER ROUTE [ARGUMENT...]
"""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
SOURCE = HERE.parent.parent
# Builds of the library in here are small, to keep them quick.
ONE_TYPE = "-DRIFFLE_TYPES=double:32:32"
NO_WARNINGS = "-DCMAKE_COMPILE_WARNING_AS_ERROR=ON"
SHARED_SETTINGS = r"CMAKE_(C|CXX|Fortran)_COMPILER|CMAKE_CXX_FLAGS|CMAKE_MAKE_PROGRAM"
# Open MPI: local ranks that talk through shared memory, even as root or on fewer cores.
LOCAL_RANKS = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "OMPI_MCA_mpi_yield_when_idle": "1",
    "OMPI_MCA_hwloc_base_binding_policy": "none",
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "self,vader",
    "OMPI_MCA_btl_vader_single_copy_mechanism": "none",
    "OMPI_MCA_oob_tcp_if_include": "lo",
    "PRTE_MCA_rmaps_default_mapping_policy": ":oversubscribe",
}


def run(*command: object, **environment: str) -> str:
    words = [str(word) for word in command]
    print("+", shlex.join(words), flush=True)
    done = subprocess.run(
        words, env=os.environ | LOCAL_RANKS | environment, stdout=subprocess.PIPE, text=True, check=False
    )
    print(done.stdout, end="", flush=True)
    check(done.returncode == 0, f"{words[0]} exited with {done.returncode}")
    return done.stdout


def check(condition: object, fault: str) -> None:
    if not condition:
        sys.exit(f"FAILED: {fault}")


class Routes:
    def __init__(self, build: Path, work: Path) -> None:
        self.build = build
        self.work = work
        self.cache = dict(
            re.findall(r"^(\w+):\w+=(.*)$", (build / "CMakeCache.txt").read_text(), re.MULTILINE)
        )
        self.cmake = self.cache["CMAKE_COMMAND"]
        self.kokkos = f"-DKokkos_DIR={self.cache['Kokkos_DIR']}"
        self.version = self.cache["CMAKE_PROJECT_VERSION"]

    def install(self, build: Path) -> Path:
        """Installs, and moves the prefix."""
        run(self.cmake, "--install", build, "--prefix", self.work / "first")
        return (self.work / "first").rename(self.work / "moved")

    def compile(self, source: Path, name: str, *options: str) -> Path:
        """Builds with the tools and flags of Riffle's own build, such as a sanitizer's, but does not optimise."""
        folder = self.work / f"{name}-build"
        shared = [f"-D{key}={self.cache[key]}" for key in self.cache if re.fullmatch(SHARED_SETTINGS, key)]
        generator = self.cache["CMAKE_GENERATOR"]
        run(
            self.cmake, "-S", source, "-B", folder, "-G", generator, "--no-warn-unused-cli", *shared, *options
        )
        run(self.cmake, "--build", folder)
        return folder

    def project(self, source: Path, *options: str) -> Path:
        """Builds a copy of a CMake project and runs its tests."""
        folder = self.compile(
            shutil.copytree(source, self.work / source.name), source.name, NO_WARNINGS, *options
        )
        run(
            self.cache["CMAKE_CTEST_COMMAND"], "--test-dir", folder, "--output-on-failure", "--no-tests=error"
        )
        return folder

    def installed_project(self, source: Path, *options: str) -> Path:
        return self.project(source, f"-DRiffle_ROOT={self.install(self.build)}", *options)

    def parent(self, origin: str) -> None:
        folder = self.project(
            HERE / "parent",
            origin,
            self.kokkos,
            ONE_TYPE,
            "-DRIFFLE_OPERATIONS=csr",
            "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON",
        )
        commands = json.loads((folder / "compile_commands.json").read_text())
        (own,) = [entry["command"] for entry in commands if entry["file"].endswith("parent.cpp")]
        check(
            not re.search(r" -(Wall|O\d|ffp-contract|fno-fast-math|msse)", own),
            f"Riffle's flags reached: {own}",
        )
        run(self.cmake, "--install", folder, "--prefix", self.work / "parent-prefix")
        check(not (self.work / "parent-prefix").exists(), "the parent installs Riffle without having asked")

    def link_by_pkg_config(
        self, program: str, prefix: Path, package: str, source: Path, compiler: str = ""
    ) -> None:
        (file,) = prefix.rglob(f"{package}.pc")

        def ask(*options: str) -> list[str]:
            return shlex.split(run(program, *options, package, PKG_CONFIG_PATH=str(file.parent)))

        check(ask("--modversion") == [self.version], "pkg-config reports another version")
        command = [compiler] if compiler else ask("--variable=cxx")
        flags = shlex.split(self.cache["CMAKE_CXX_FLAGS"])
        run(
            *command,
            *flags,
            shutil.copy(source, self.work),
            *ask("--cflags", "--libs"),
            "-o",
            self.work / package,
        )
        run(self.work / package)

    # The routes

    def find_package(self) -> None:
        self.installed_project(HERE / "cxx", f"-DVERSION={self.version}")
        for file in [*(self.work / "moved").rglob("*.cmake"), *(self.work / "moved").rglob("*.pc")]:
            for place in (self.work / "first", SOURCE / "include", SOURCE / "src", self.build / "include"):
                check(str(place) not in file.read_text(), f"{file} names {place}")

    def add_subdirectory(self) -> None:
        self.parent(f"-DFOLDER={SOURCE}")

    def fetch_content(self, git: str) -> None:
        # A repository of its own holds the files as they are now, committed or not.
        repository = self.work / "repository"
        for folder in ("backends", "cmake", "include", "src"):
            shutil.copytree(SOURCE / folder, repository / folder)
        shutil.copy(SOURCE / "CMakeLists.txt", repository)
        settings = (
            "-C",
            repository,
            "-c",
            "user.name=test",
            "-c",
            "user.email=",
            "-c",
            "commit.gpgSign=false",
        )
        run(git, *settings, "init", "--quiet", "--initial-branch=main")
        run(git, *settings, "add", ".")
        run(git, *settings, "commit", "--quiet", "--message=Riffle")
        self.parent(f"-DREPOSITORY={repository.as_uri()}")

    def pkg_config(self, program: str) -> None:
        self.link_by_pkg_config(program, self.install(self.build), "riffle", HERE / "cxx/square.cpp")

    def cpack(self) -> None:
        run(self.cache["CMAKE_CPACK_COMMAND"], "--config", self.build / "CPackConfig.cmake", "-B", self.work)
        (package,) = self.work.glob("riffle-*.tar.gz")
        shutil.unpack_archive(package, self.work / "unpacked")
        (command,) = (self.work / "unpacked").glob("*/bin/riffle")
        records = json.loads(run(command, "compare", "stencil7:6", "--ops", "spgemm,spmv", "--json"))
        check({record["op"] for record in records} == {"spgemm", "spmv"}, "compare left an operation out")
        for line in run("ldd", command).splitlines():
            check(
                "kokkos" not in line or str(self.work / "unpacked") in line, f"not from the package: {line}"
            )

    def shared_library_by_clang(self, clang: str) -> None:
        """All of the library and its C interface, with one type."""
        tools = (f"-DCMAKE_CXX_COMPILER={clang}", "-DCMAKE_CXX_FLAGS=")
        parts = [f"-DRIFFLE_BUILD_{part}=OFF" for part in ("CLI", "TESTS", "FORTRAN", "PETSC")]
        options = (self.kokkos, ONE_TYPE, NO_WARNINGS, "-DBUILD_SHARED_LIBS=ON", "-DCMAKE_BUILD_TYPE=None")
        library = self.compile(SOURCE, "library", *tools, *parts, *options)
        prefix = self.install(library)
        shutil.rmtree(library)
        folder = self.project(HERE / "cxx", *tools, f"-DRiffle_ROOT={prefix}", f"-DVERSION={self.version}")
        check(f"=> {prefix}" in run("ldd", folder / "square"), "the program did not link the shared library")
        self.project(HERE / "c", *tools, f"-DRiffle_ROOT={prefix}")

    def c_programs(self) -> None:
        self.installed_project(HERE / "c")

    def c_by_pkg_config(self, program: str) -> None:
        self.link_by_pkg_config(
            program, self.install(self.build), "riffle-c", SOURCE / "examples/from_c.c", "cc"
        )

    def examples(self) -> None:
        self.installed_project(SOURCE / "examples")

    def eigen(self, package: str) -> None:
        self.installed_project(HERE / "eigen", f"-DEigen3_DIR={package}")

    def kokkos_kernels(self, package: str) -> None:
        self.installed_project(HERE / "kokkos_kernels", f"-DKokkosKernels_DIR={package}")

    def fortran_program(self) -> None:
        self.installed_project(HERE / "fortran")

    def fortran_by_pkg_config(self, program: str) -> None:
        source = SOURCE / "examples/from_fortran.f90"
        compiler = self.cache["CMAKE_Fortran_COMPILER"]
        self.link_by_pkg_config(program, self.install(self.build), "riffle-fortran", source, compiler)

    def petsc_program(self) -> None:
        self.installed_project(HERE / "petsc", f"-DPYTHON={sys.executable}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(prefix="riffle-") as temporary:
        getattr(Routes(Path(sys.argv[1]), Path(temporary).resolve()), sys.argv[2])(*sys.argv[3:])
