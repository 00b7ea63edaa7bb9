#include "cli/cli.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <csignal>
#include <iostream>
#include <riffle/config.hpp>

#include "cli/commands.hpp"
#include "cli/diff.hpp"
#include "cli/matrix_names.hpp"
#include "io/generators.hpp"

namespace riffle::cli {
namespace {

constexpr int max_threads = 4096;

std::string footer() {
  std::string text =
      "A matrix is a Matrix Market file (plain, compressed or SuiteSparse's .tar.gz), or a generator\n"
      "with an optional size, such as stencil27:100. Generators:\n ";
  for (const auto& name : io::generator_names()) text += " " + name;
  text += "\nBackends in this build:";
  for (const Backend backend : available_backends()) text += " " + name_of(backend);
  return text;
}

/// Each subcommand has these itself, so that its help shows them.
void add_common_options(CLI::App& command, Arguments& arguments) {
  command.add_option("--backend", arguments.backend, "Where to run")->type_name("cuda|openmp|tbb");
  command.add_option("--threads", arguments.threads, "CPU threads (default: all)")
      ->check(CLI::Range(1, max_threads));
}

/// An option whose value is one of some names; the first is the default.
template <class Choice>
void add_choice(CLI::App& command, const std::string& flag, Choice& choice,
                const std::vector<std::pair<std::string, Choice>>& names, const std::string& help) {
  const auto choose = [&choice, names](const std::string& name) {
    choice = std::ranges::find(names, name, &std::pair<std::string, Choice>::first)->second;
  };
  command.add_option_function<std::string>(flag, choose, help + " (default: " + names.front().first + ")")
      ->check(CLI::IsMember(names));
}

CLI::App& add_compare(CLI::App& app, compare::Options& options) {
  CLI::App& command =
      *app.add_subcommand("compare", "Time each operation on each backend, and compare the bits");
  command.add_option("MATRIX", options.matrices, "Files or generators (default: a small built-in set)");
  const auto add_list = [&](const char* flag, std::vector<std::string>& list, const char* help) {
    command.add_option(flag, list, help)->delimiter(',')->allow_extra_args(false)->type_name("A,B");
  };
  add_list("--ops", options.ops, "Only these operations");
  add_list("--backends", options.backends, "Only these backends");
  command.add_flag("--json", options.json, "Print a list of records, not a table");
  // Someone who takes --html for a flag would lose the matrix that follows it.
  const auto is_no_matrix = [](const std::string& name) {
    const bool is_matrix = without_matrix_endings(name) != name && name.find(".htm") == std::string::npos;
    return is_matrix ? name + " is named like a matrix; give the page's own name, such as times.html" : "";
  };
  command.add_option("--html", options.html, "Also measure thread scaling, and write a web page")
      ->type_name("FILE")
      ->check(is_no_matrix);
  return command;
}

CLI::App& add_diff(CLI::App& app, std::vector<std::string>& files) {
  CLI::App& command = *app.add_subcommand("diff", "Set saved comparisons side by side, and compare the bits");
  command.add_option("FILE", files, "Two or more outputs of compare --json")->required()->expected(2, -1);
  return command;
}

void add_other_commands(CLI::App& app, Arguments& arguments, void (*&chosen)(const Arguments&)) {
  const auto add_command = [&](const char* name, const char* help, void (*run)(const Arguments&),
                               const char* first) {
    CLI::App* command = app.add_subcommand(name, help)->callback([&chosen, run] { chosen = run; });
    command->add_option(first, arguments.first, "A matrix")->required();
    if (run != run_info) {
      command->add_option("-o,--output", arguments.output, "Where the result goes; - is standard output")
          ->type_name("FILE")
          ->required();
    }
    return command;
  };
  add_command("info", "Show a matrix's size, sums and row statistics", run_info, "MATRIX")
      ->add_flag("--json", arguments.json, "Print JSON");
  add_command("multiply", "Write A B", run_multiply, "A")
      ->add_option("B", arguments.second, "A matrix")
      ->required();
  add_command("add", "Write A + B", run_add, "A")->add_option("B", arguments.second, "A matrix")->required();
  add_command("transpose", "Write A's transpose, not conjugated", run_transpose, "A");
  add_command("spmv", "Write the vector A X", run_spmv, "A")
      ->add_option("X", arguments.second, "A matrix of one column")
      ->required();

  CLI::App& color = *add_command("color", "Write a color for each vertex of A's graph", run_color, "A");
  add_choice(color, "--method", arguments.color.method,
             {{"fast", ColorMethod::fast},
              {"best", ColorMethod::best},
              {"greedy", ColorMethod::greedy},
              {"random", ColorMethod::random}},
             "How to color");
  add_choice(color, "--kind", arguments.color.kind,
             {{"distance1", ColorKind::distance1},
              {"distance2", ColorKind::distance2},
              {"columns", ColorKind::columns}},
             "What must differ in color");
}

int parse_and_run(int argc, const char* const* argv,
                  const std::function<int(const compare::Options&)>& run_compare) {
  Arguments arguments;
  compare::Options options;
  std::vector<std::string> saved_runs;
  void (*run)(const Arguments&) = nullptr;

  CLI::App app("Sparse kernels that give the same bits on every backend", "riffle");
  app.footer(footer())->require_subcommand(0, 1)->set_version_flag("--version", "riffle " RIFFLE_VERSION);
  const CLI::App& compare_command = add_compare(app, options);
  const CLI::App& diff_command = add_diff(app, saved_runs);
  add_other_commands(app, arguments, run);
  add_common_options(app, arguments);
  for (CLI::App* command : app.get_subcommands({})) add_common_options(*command, arguments);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 1;
  }

  if (compare_command.parsed()) {
    if (!arguments.backend.empty()) options.backends.push_back(arguments.backend);
    options.threads = arguments.threads;
    return run_compare(options);
  }
  if (diff_command.parsed()) return run_diff(saved_runs, std::cout);
  if (run == nullptr) {
    std::cerr << app.help();
    return 1;
  }
  unpin_main_thread();
  run(arguments);
  return 0;
}

}  // namespace

int main(int argc, const char* const* argv, const std::function<int(const compare::Options&)>& run_compare) {
  // Past the limit on file sizes, a write then fails with a message.
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    const int status = parse_and_run(argc, argv, run_compare);
    if (!std::cout.flush()) throw std::runtime_error("standard output cannot be written");
    return status;
  } catch (const std::bad_alloc&) {
    std::cerr << "riffle: out of memory; the limit here is " << io::memory_limit() / 1'000'000 << " MB\n";
  } catch (const std::exception& error) {
    std::cerr << "riffle: " << error.what() << '\n';
  }
  return 1;
}

}  // namespace riffle::cli
