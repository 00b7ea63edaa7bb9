#include "compare/session.hpp"

#include <unistd.h>

#include <algorithm>
#include <iostream>

#include "compare/output.hpp"
#include "compare/page/page.hpp"
#include "io/load.hpp"
#include "io/output_file.hpp"

namespace riffle::compare {
namespace {

/// One of each kind of matrix, small enough for seconds on a laptop.
std::vector<std::string> built_in_matrices() { return {"stencil27:24", "road:300", "rmat:12"}; }

/// Drops the contenders that `names` leaves out, unless it is empty.
void select_contenders(const std::vector<std::string>& names, Field& field) {
  std::vector<std::string> known;
  for (Contenders* group : {&field.backends, &field.peers}) {
    std::erase_if(*group, [&](const auto& contender) {
      const std::string& name = known.emplace_back(contender->identity().name);
      return !names.empty() && std::ranges::count(names, name) == 0;
    });
  }
  for (const std::string& name : names) {
    if (std::ranges::count(known, name) == 0) {
      std::string message = "compare: this build has no backend '" + name + "'; it has";
      for (const std::string& other : known) {
        message.append(" ").append(other);
      }
      throw std::invalid_argument(message);
    }
  }
}

/// Replaces the line of progress on a terminal.
void show_progress(const std::string& text) {
  constexpr std::size_t narrow_terminal = 79;
  if (isatty(STDERR_FILENO) != 0) {
    std::cerr << "\r\033[K" << text.substr(0, narrow_terminal) << std::flush;
  }
}

Contest contest_for(const Options& options, Field field) {
  std::vector<int> fewer_threads = thread_counts_below(options.html.empty() ? 1 : field.machine.threads);
  return {std::move(field), std::move(fewer_threads)};
}

class Session {
 public:
  Session(const Options& options, std::vector<Operation> operations, Field field, Steward& steward,
          std::ostream& out, std::ostream& errors)
      : options_(&options),
        matrices_(options.matrices.empty() ? built_in_matrices() : options.matrices),
        operations_(std::move(operations)),
        contest_(contest_for(options, std::move(field))),
        table_(contest_),
        steward_(&steward),
        out_(&out),
        errors_(&errors) {}

  int run() {
    std::optional<io::OutputFile> page;  // opened first, so that a bad path costs no work
    if (!options_->html.empty()) page.emplace(options_->html);
    steward_->begin(contest_);
    std::vector<std::string> failures;
    for (const std::string& matrix : matrices_) {
      const auto fail = [&](const std::string& cause) {  // one bad file does not cost the others' results
        show_progress("");
        *errors_ << "riffle: " << failures.emplace_back(cause) << '\n';
      };
      try {
        run_matrix(matrix);
      } catch (const std::bad_alloc&) {
        fail(matrix + ": out of memory");
      } catch (const std::exception& failure) {
        fail(failure.what());
      }
      contest_.forget_operands();
    }
    *out_ << (options_->json ? json_records(outcomes_, contest_.field().machine) : table_.summary(outcomes_))
          << std::flush;
    if (page && !outcomes_.empty()) {
      page->write(html_page(contest_, outcomes_, portraits_, failures));
      page->commit();
    }
    return failures.empty() && std::ranges::all_of(outcomes_, &Outcome::passed) ? 0 : 1;
  }

 private:
  void run_matrix(const std::string& matrix) {
    std::optional<Inputs> inputs;
    std::string checksum;
    const auto load = [&] {
      show_progress(step() + "reading " + matrix);
      io::HostMatrix loaded = io::load_matrix(matrix, all_threads);
      steward_->loaded(loaded);
      if (options_->json) checksum = contest_.checksum_of(loaded);
      inputs.emplace(std::move(loaded));
    };
    if (!options_->html.empty()) {
      load();
      portraits_[matrix] = portrait_of(inputs->matrix());
    }
    for (const Operation& operation : operations_) {
      std::optional<Outcome> outcome = steward_->recall(matrix, operation.name);
      if (!outcome) {
        if (!inputs) load();
        outcome = measure(matrix, operation, *inputs);
        outcome->matrix_checksum = checksum;
        steward_->finished(*outcome);
      }
      report(*outcome, &operation == operations_.data());
    }
  }

  Outcome measure(const std::string& matrix, const Operation& operation, Inputs& inputs) {
    const io::HostMatrix& a = inputs.matrix();
    Outcome outcome{matrix, a.rows, a.cols, a.nnz(), std::string(operation.name), {}, {}};
    const auto announce = [&](const std::string& contender) {
      show_progress(step() + outcome.op + " on " + contender + ", " + matrix);
      steward_->starting(outcome, contender);
    };
    contest_.run(operation, inputs, announce, outcome);
    return outcome;
  }

  void report(const Outcome& outcome, bool is_first_of_matrix) {
    show_progress("");
    if (!options_->json) {
      *out_ << (is_first_of_matrix ? table_.heading(outcome) : "") << table_.lines(outcome) << std::flush;
    }
    for (const std::string& fault : outcome.faults()) *errors_ << "riffle: " << fault << '\n';
    outcomes_.push_back(outcome);
  }

  [[nodiscard]] std::string step() const {
    return std::string("[")
        .append(std::to_string(outcomes_.size() + 1))
        .append("/")
        .append(std::to_string(matrices_.size() * operations_.size()))
        .append("] ");
  }

  const Options* options_;
  std::vector<std::string> matrices_;
  std::vector<Operation> operations_;
  Contest contest_;
  Table table_;
  Steward* steward_;
  std::ostream* out_;
  std::ostream* errors_;
  std::vector<Outcome> outcomes_;
  std::map<std::string, Portrait> portraits_;
};

}  // namespace

int run_session(const Options& options, Field field, Steward& steward, std::ostream& out,
                std::ostream& errors) {
  std::vector<Operation> operations = select_operations(options.ops);
  select_contenders(options.backends, field);
  return Session(options, std::move(operations), std::move(field), steward, out, errors).run();
}

}  // namespace riffle::compare
