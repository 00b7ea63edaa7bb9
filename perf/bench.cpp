// riffle-bench: the riffle command, with peers in `compare`. scripts/bench builds and starts it, and sets:
//
//   RIFFLE_BENCH_PEERS     the folder of the peers' libraries
//   RIFFLE_BENCH_JOURNAL   the file to record the run in; what it already holds is not run again
#include <dlfcn.h>
#include <malloc.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <iostream>
#include <system_error>
#include <utility>

#include "cli/cli.hpp"
#include "compare/backends.hpp"
#include "journal.hpp"

namespace riffle::bench {
namespace {

std::string setting(const std::string& name) {
  const char* value = std::getenv(name.c_str());
  if (value == nullptr)
    throw std::invalid_argument(name + " is not set; start this program with scripts/bench");
  return value;
}

/// Makes malloc a warm pool: large blocks come from the heap, and the heap is never given back.
void keep_freed_memory() {
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, -1);
}

void load_peer(const std::filesystem::path& path, int threads, compare::Contenders& peers) {
  if (!exists(path)) throw std::runtime_error("it was not built");
  void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  void* entry = library != nullptr ? dlsym(library, "riffle_add_peers") : nullptr;
  if (entry == nullptr) throw std::runtime_error(dlerror());
  reinterpret_cast<decltype(&riffle_add_peers)>(entry)(peers, threads);
}

/// Whether one of the contenders named, or of all if none is, may be in this library.
bool is_wanted(std::string library, const std::vector<std::string>& contenders) {
  std::ranges::replace(library, '_', '-');
  return contenders.empty() ||
         std::ranges::any_of(contenders, [&](const std::string& name) { return name.starts_with(library); });
}

compare::Contenders load_peers(const compare::Options& options, int threads, Journal& journal) {
  const std::filesystem::path folder = std::filesystem::absolute(setting("RIFFLE_BENCH_PEERS"));
  compare::Contenders peers;
  for (const std::string name :
       {"cusparse", "cub", "cublas", "kokkos_kernels", "onemkl", "graphblas", "std", "greedy", "colpack"}) {
    if (!is_wanted(name, options.backends)) continue;
    try {
      load_peer(folder / (name + ".so"), threads, peers);
    } catch (const std::exception& failure) {
      const std::string reason = name + ": " + failure.what();
      std::cerr << "riffle: missing peer " << reason << '\n';
      journal.add_missing_peer(reason);
    }
  }
  return peers;
}

int measure(const compare::Options& options, const std::string& journal_path) {
  keep_freed_memory();
  Journal journal(journal_path);
  const auto loader = [&](int threads) {
    journal.set_threads(threads);
    return load_peers(options, threads, journal);
  };
  return compare::run_on_backends(options, loader, journal);
}

/// Measures in a child process, and starts another whenever a contender takes one down. Like fork, this
/// returns in the child too.
int supervise(const compare::Options& options) {
  const std::string journal_path = setting("RIFFLE_BENCH_JOURNAL");
  for (std::size_t crashes = Journal(journal_path).crashes();;) {
    const pid_t child = fork();
    if (child == 0) {
      prctl(PR_SET_PDEATHSIG, SIGTERM);  // whoever ends the program means to end the measuring too
      return measure(options, journal_path);
    }
    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) < 0)
      throw std::system_error(errno, std::generic_category(), "fork");
    if (WIFEXITED(status)) return WEXITSTATUS(status);

    const int signal = WTERMSIG(status);
    if (signal == SIGINT || signal == SIGTERM || signal == SIGPIPE) return 1;
    std::cerr << "riffle: the measuring process ended: " << strsignal(signal) << '\n';
    // With no contender to blame and leave out, another process would end the same way.
    if (const std::size_t now = Journal(journal_path).crashes(); std::exchange(crashes, now) == now) return 1;
  }
}

}  // namespace
}  // namespace riffle::bench

int main(int argc, char** argv) { return riffle::cli::main(argc, argv, riffle::bench::supervise); }
