// Times the everyday operations on Kokkos's default space, against the memory floor and, on a CPU, GraphBLAS.
// Prints a line of JSON for each matrix and operation. `--save` also writes the matrices for cupy_times.py.
//
// usage: riffle-everyday [--ops A,B] [--save FOLDER] [MATRIX...]
#include <cinttypes>
#include <cstdio>
#include <ctime>
#include <filesystem>
#include <fstream>

#include "cases.hpp"
#include "graphblas.hpp"

namespace riffle::perf {
namespace {

struct Options {
  std::string operations;  ///< Between commas. Empty for all.
  std::filesystem::path folder;
  std::vector<std::string> matrices;
};

Options parse(int argc, char** argv) {
  Options options;
  for (int at = 1; at < argc; ++at) {
    const std::string word = argv[at];
    if (word == "--ops" && at + 1 < argc) {
      options.operations = std::string(",") + argv[++at] + ",";
    } else if (word == "--save" && at + 1 < argc) {
      options.folder = argv[++at];
    } else if (word.starts_with("-")) {
      throw std::invalid_argument("usage: riffle-everyday [--ops A,B] [--save FOLDER] [MATRIX...]");
    } else {
      options.matrices.push_back(word);
    }
  }
  if (options.matrices.empty()) options.matrices = {"stencil27", "road", "rmat21", "text"};
  return options;
}

/// One thread is timed by its own clock, which other processes do not advance.
double milliseconds_now() {
  timespec now{};
  clock_gettime(Exec().concurrency() == 1 ? CLOCK_THREAD_CPUTIME_ID : CLOCK_MONOTONIC, &now);
  return 1e3 * static_cast<double>(now.tv_sec) + 1e-6 * static_cast<double>(now.tv_nsec);
}

struct Timing {
  double milliseconds;
  Digest digest;
};

/// The median of five runs, or of as many as take a second, after one that warms up and is checked.
Timing timing_of(const Call& call) {
  const Digest digest = call()();
  std::vector<double> times;
  for (double spent = 0; times.size() < 5 && spent < 1000; spent += times.back()) {
    const double start = milliseconds_now();
    const Result result = call();
    Kokkos::fence();
    times.push_back(milliseconds_now() - start);
  }
  std::ranges::sort(times);
  return {times[(times.size() - 1) / 2], digest};
}

double copied_bytes_per_millisecond() {
  constexpr Count size = Count{1} << 25;
  const Kokkos::View<double*> from("from", size);
  const Kokkos::View<double*> to("to", size);
  const Call copy = [&] {
    Kokkos::deep_copy(Exec(), to, from);
    return [] { return Digest{}; };
  };
  return 16.0 * size / timing_of(copy).milliseconds;
}

std::map<std::string, Call> peer_calls([[maybe_unused]] const Inputs& in) {
#if RIFFLE_HAS_GRAPHBLAS
  const auto span = [](const auto& view) { return std::span(view.data(), view.size()); };
  const auto arrays = [&](const Matrix& a) {
    return HostCsr{a.cols(), span(a.row_offsets()), span(a.columns()), span(a.values())};
  };
  return graphblas_calls({arrays(in.a), arrays(in.b), span(in.factors), span(in.shuffled_rows),
                          span(in.shuffled_columns), span(in.even_columns)});
#else
  return {};
#endif
}

/// Rows, columns and entries as 64-bit numbers, then the three arrays.
void save(const Matrix& a, const std::filesystem::path& path) {
  std::ofstream file(path, std::ios::binary);
  const Count sizes[]{a.rows(), a.cols(), a.nnz()};
  file.write(reinterpret_cast<const char*>(sizes), sizeof(sizes));
  const auto append = [&](const auto& view) {
    const auto host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), view);
    file.write(reinterpret_cast<const char*>(host.data()), host.size() * sizeof(*host.data()));
  };
  append(a.row_offsets());
  append(a.columns());
  append(a.values());
  if (!file.flush()) throw std::runtime_error(path.string() + ": cannot be written");
}

double checked_peer_time(const std::string& name, const Call& peer, const Digest& own) {
  const Timing timing = timing_of(peer);
  // GraphBLAS does not compare with absent entries, so its maxima differ where they are negative.
  const bool has_same_values = name != "max" && name != "row_maxima";
  if (timing.digest.entries != own.entries ||
      (has_same_values && !(std::abs(timing.digest.magnitude - own.magnitude) <= 1e-8 * own.magnitude)))
    throw std::runtime_error(name + ": GraphBLAS has another result");
  return timing.milliseconds;
}

void measure(const std::string& matrix, const Options& options, double bandwidth) {
  const Inputs inputs = load_inputs(matrix.c_str());
  const std::string label = std::filesystem::path(matrix).filename();
  if (!options.folder.empty()) save(inputs.a, options.folder / (label + ".csr"));
  const auto peers = peer_calls(inputs);
  for (const Case& one : cases_of(inputs)) {
    const std::string name = one.name;
    if (!options.operations.empty() && options.operations.find("," + name + ",") == std::string::npos)
      continue;
    const auto [time, digest] = timing_of(one.call);
    const auto bytes = static_cast<double>(one.floor_bytes + one.bytes_per_entry * digest.entries);
    const auto peer = peers.find(name);
    const std::string peer_time =
        peer == peers.end() ? "null" : std::to_string(checked_peer_time(name, peer->second, digest));
    std::printf(R"({"matrix": "%s", "op": "%s", "backend": "%s", "ms": %.4f, "floor_ms": %.4f, )"
                R"("graphblas_ms": %s, "magnitude": %.10g, "checksum": "%016)" PRIx64 "\"}\n",
                label.c_str(), one.name, Exec::name(), time, bytes / bandwidth, peer_time.c_str(),
                digest.magnitude, digest.checksum);
    std::fflush(stdout);
  }
}

}  // namespace
}  // namespace riffle::perf

int main(int argc, char** argv) try {
  using namespace riffle::perf;
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const Options options = parse(argc, argv);
  if (!options.folder.empty()) std::filesystem::create_directories(options.folder);
  const double bandwidth = copied_bytes_per_millisecond();
  for (const std::string& matrix : options.matrices) measure(matrix, options, bandwidth);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
