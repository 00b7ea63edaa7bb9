#include "compare/session.hpp"

#include <unistd.h>

#include <algorithm>
#include <iostream>

#include "compare/output.hpp"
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

class Session {
 public:
  Session(const Options& options, std::vector<Operation> operations, Field field, Steward& steward,
          std::ostream& out, std::ostream& errors)
      : options_(&options),
        matrices_(options.matrices.empty() ? built_in_matrices() : options.matrices),
        operations_(std::move(operations)),
        contest_(std::move(field)),
        table_(contest_),
        steward_(&steward),
        out_(&out),
        errors_(&errors) {}

  int run() {
    std::optional<io::OutputFile> page;  // opened first, so that a bad path costs no work
    if (!options_->html.empty()) page.emplace(options_->html);
    steward_->begin(contest_);
    bool complete = true;
    for (const std::string& matrix : matrices_) {
      try {
        run_matrix(matrix);
      } catch (const std::exception& failure) {  // one bad file does not cost the others' results
        show_progress("");
        *errors_ << "riffle: " << failure.what() << '\n';
        complete = false;
      }
      contest_.forget_operands();
    }
    *out_ << (options_->json ? json_records(outcomes_) : table_.summary(outcomes_)) << std::flush;
    if (page) {
      page->write(html_page(outcomes_, table_.summary(outcomes_)));
      page->commit();
    }
    return complete && std::ranges::all_of(outcomes_, &Outcome::passed) ? 0 : 1;
  }

 private:
  void run_matrix(const std::string& matrix) {
    std::optional<Inputs> inputs;
    for (const Operation& operation : operations_) {
      std::optional<Outcome> outcome = steward_->recall(matrix, operation.name);
      if (!outcome) {
        if (!inputs) {
          show_progress(step() + "reading " + matrix);
          io::HostMatrix loaded = io::load_matrix(matrix, all_threads);
          steward_->loaded(loaded);
          inputs.emplace(std::move(loaded));
        }
        outcome = measure(matrix, operation, *inputs);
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
    const std::string where = "riffle: " + outcome.matrix + ": " + outcome.op;
    for (const Record& record : outcome.records) {
      if (!record.error.empty()) {
        *errors_ << where << " failed on " << record.backend << ": " << record.error << '\n';
      }
    }
    if (!outcome.bits_agree()) {
      *errors_ << where << " has different bits on different backends\n";
    }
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
};

}  // namespace

int run_session(const Options& options, Field field, Steward& steward, std::ostream& out,
                std::ostream& errors) {
  std::vector<Operation> operations = select_operations(options.ops);
  select_contenders(options.backends, field);
  return Session(options, std::move(operations), std::move(field), steward, out, errors).run();
}

}  // namespace riffle::compare
