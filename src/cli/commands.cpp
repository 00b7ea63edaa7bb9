#include "cli/commands.hpp"

#include <unistd.h>

#include <algorithm>
#include <iostream>

#include "cli/info.hpp"
#include "io/load.hpp"
#include "io/matrix_market.hpp"

namespace riffle::cli {
namespace {

/// While it lives, a terminal shows what the command is doing.
class Status {
 public:
  explicit Status(const std::string& text) {
    constexpr std::size_t fits_one_line = 70;
    if (on_terminal_) std::cerr << text.substr(0, fits_one_line) << "...\r";
  }
  ~Status() {
    if (on_terminal_) std::cerr << "\x1b[K";
  }
  Status(const Status&) = delete;
  Status& operator=(const Status&) = delete;

 private:
  bool on_terminal_ = isatty(STDERR_FILENO) != 0;
};

template <class Host>
void make_complex(Host& host) {
  if (host.is_complex) return;
  io::Buffer<double> pairs(2 * host.values.size(), 0.0);
  for (std::size_t i = 0; i < host.values.size(); ++i) pairs[2 * i] = host.values[i];
  host.values = std::move(pairs);
  host.is_complex = true;
}

template <class First, class Second>
void match_fields(First& first, Second& second) {
  if (first.is_complex) make_complex(second);
  if (second.is_complex) make_complex(first);
}

io::HostMatrix read_matrix(const std::string& name, int threads) {
  const Status status("reading " + name);
  return io::load_matrix(name, threads);
}

std::string describe(const io::HostMatrix& matrix) {
  return std::to_string(matrix.rows) + " x " + std::to_string(matrix.cols) + " with " +
         std::to_string(matrix.nnz()) + " entries";
}

std::string describe(const io::HostVector& vector) { return std::to_string(vector.size()) + " values"; }

std::string describe(const io::Buffer<std::int32_t>& colors) {
  const auto count = colors.empty() ? 0 : std::ranges::max(colors) + 1;
  return std::to_string(count) + " colors on " + std::to_string(colors.size()) + " vertices";
}

/// A command that writes a result. What can fail at once does so on construction, before any reading.
class Job {
 public:
  explicit Job(const Arguments& arguments)
      : arguments_(arguments),
        backend_(arguments.backend.empty() ? available_backends().front() : backend_named(arguments.backend)),
        output_(arguments.output) {}

  template <class Operation, class... Operands>
  void finish(Operation operation, const Operands&... operands) {
    const auto result = [&] {
      const Status status("computing on " + name_of(backend_));
      const Runtime runtime(arguments_.threads);
      return operation({backend_, runtime.threads()}, operands...);
    }();
    if (arguments_.output == "-") return io::write_matrix_market(output_, result, arguments_.threads);
    {
      const Status status("writing " + arguments_.output);
      io::write_matrix_market(output_, result, arguments_.threads);
    }
    std::cerr << arguments_.output << ": " << describe(result) << ", on " << name_of(backend_) << '\n';
  }

 private:
  const Arguments& arguments_;
  Backend backend_;
  io::OutputFile output_;
};

void run_on_two_matrices(const Arguments& arguments, decltype(multiply) operation) {
  Job job(arguments);
  auto a = read_matrix(arguments.first, arguments.threads);
  if (arguments.second == arguments.first) return job.finish(operation, a, a);
  auto b = read_matrix(arguments.second, arguments.threads);
  match_fields(a, b);
  job.finish(operation, a, b);
}

}  // namespace

void run_info(const Arguments& arguments) {
  const auto matrix = read_matrix(arguments.first, arguments.threads);
  std::cout << (arguments.json ? info_as_json(matrix) : info_as_text(matrix));
}

void run_multiply(const Arguments& arguments) { run_on_two_matrices(arguments, multiply); }

void run_add(const Arguments& arguments) { run_on_two_matrices(arguments, add); }

void run_transpose(const Arguments& arguments) {
  Job job(arguments);
  job.finish(transpose, read_matrix(arguments.first, arguments.threads));
}

void run_spmv(const Arguments& arguments) {
  Job job(arguments);
  auto a = read_matrix(arguments.first, arguments.threads);
  auto x = io::load_vector(arguments.second, arguments.threads);
  match_fields(a, x);
  job.finish(spmv, a, x);
}

void run_color(const Arguments& arguments) {
  Job job(arguments);
  job.finish(color, read_matrix(arguments.first, arguments.threads), arguments.color);
}

}  // namespace riffle::cli
