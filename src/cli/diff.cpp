#include "cli/diff.hpp"

#include <algorithm>
#include <iomanip>
#include <ostream>

#include "cli/matrix_names.hpp"
#include "cli/saved_run.hpp"
#include "compare/output.hpp"

namespace riffle::cli {
namespace {

/// One backend of one file. Files count from 1.
struct Column {
  int file;
  std::string backend;

  [[nodiscard]] std::string label() const { return "[" + std::to_string(file) + "] " + backend; }
  auto operator<=>(const Column&) const = default;
};

/// One operation on one matrix, wherever it ran.
struct Case {
  std::string op;
  std::multimap<Column, SavedRecord> records{};

  [[nodiscard]] std::set<int> files() const {
    std::set<int> found;
    for (const auto& [column, record] : records) found.insert(column.file);
    return found;
  }

  /// Whether two records that have this member disagree on it.
  [[nodiscard]] bool varies(std::string SavedRecord::* member) const {
    std::set<std::string> values;
    for (const auto& [column, record] : records) values.insert(record.*member);
    values.erase("");
    return values.size() > 1;
  }

  [[nodiscard]] bool differs() const { return varies(&SavedRecord::checksum); }
};

struct Matrix {
  std::string name;
  std::vector<Case> cases{};
};

template <class Item>
Item& find_or_add(std::vector<Item>& items, const std::string& name, std::string Item::* key) {
  const auto found = std::ranges::find(items, name, key);
  return found != items.end() ? *found : items.emplace_back(Item{name});
}

/// In the order of their first records.
std::vector<Matrix> matrices_of(const std::vector<std::vector<SavedRecord>>& runs) {
  std::vector<std::set<std::string>> arguments;
  for (const auto& run : runs) {
    arguments.emplace_back();
    for (const SavedRecord& record : run) arguments.back().insert(record.matrix);
  }
  const auto names = portable_names(arguments);
  std::vector<Matrix> matrices;
  for (int file = 1; file <= std::ssize(runs); ++file) {
    for (const SavedRecord& record : runs[file - 1]) {
      Matrix& matrix = find_or_add(matrices, names.at(record.matrix), &Matrix::name);
      find_or_add(matrix.cases, record.op, &Case::op).records.emplace(Column{file, record.backend}, record);
    }
  }
  return matrices;
}

std::string verdict(const Case& item) {
  if (!item.differs()) {
    return item.files().size() > 1 ? "same" : "only in [" + std::to_string(*item.files().begin()) + "]";
  }
  if (item.varies(&SavedRecord::matrix_checksum)) return "DIFFER, as do the matrices";
  return item.varies(&SavedRecord::version) ? "DIFFER, as do the versions" : "DIFFER";
}

void print_checksums(const Case& item, std::ostream& out) {
  std::map<std::string, std::string> sources;
  for (const auto& [column, record] : item.records) sources[record.checksum] += "  " + column.label();
  for (const auto& [checksum, labels] : sources) out << "    " << checksum << labels << '\n';
}

void print_matrix(const Matrix& matrix, const std::set<Column>& columns, std::ostream& out) {
  const auto print_line = [&](const std::string& name, const auto& cell, const std::string& bits) {
    constexpr int name_width = 26;
    constexpr int cell_width = 14;
    out << "  " << std::left << std::setw(name_width) << name << std::right;
    for (const Column& column : columns) out << ' ' << std::setw(cell_width) << cell(column);
    out << "  " << bits << '\n';
  };
  out << '\n' << matrix.name << '\n';
  print_line("operation", [](const Column& column) { return column.label() + " ms"; }, "bits");
  for (const Case& item : matrix.cases) {
    const auto time = [&](const Column& column) {
      const auto found = item.records.find(column);
      return found == item.records.end() ? "-" : compare::three_digits(found->second.ms);
    };
    print_line(item.op, time, verdict(item));
    if (item.differs()) print_checksums(item, out);
  }
}

int print_summary(const std::vector<Matrix>& matrices, std::size_t files, std::ostream& out) {
  int cases = 0;
  int common = 0;
  int different = 0;
  for (const Matrix& matrix : matrices) {
    for (const Case& item : matrix.cases) {
      ++cases;
      common += item.files().size() == files ? 1 : 0;
      different += item.differs() ? 1 : 0;
    }
  }
  out << '\n';
  if (different > 0) out << "Bits differ in " << different << " of " << cases << " cases.\n";
  if (common == 0) {
    out << "The files have no case in common. Run the same matrices and operations for each.\n";
  } else if (different == 0) {
    out << "Bits are the same in every case that the files have in common: " << common << " of " << cases
        << ".\n";
  }
  return different == 0 && common > 0 ? 0 : 1;
}

}  // namespace

int run_diff(const std::vector<std::string>& paths, std::ostream& out) {
  std::vector<std::vector<SavedRecord>> runs;
  std::ranges::transform(paths, std::back_inserter(runs), read_saved_run);
  std::set<Column> columns;
  for (int file = 1; file <= std::ssize(runs); ++file) {
    const std::vector<SavedRecord>& run = runs[file - 1];
    for (const SavedRecord& record : run) columns.insert({file, record.backend});
    out << '[' << file << "] " << paths[file - 1];
    if (run.empty()) {
      out << ", which has no record of Riffle's backends";
    } else if (!run.front().version.empty()) {
      out << ", from Riffle " << run.front().version;
    }
    out << '\n';
  }
  const std::vector<Matrix> matrices = matrices_of(runs);
  for (const Matrix& matrix : matrices) print_matrix(matrix, columns, out);
  return print_summary(matrices, runs.size(), out);
}

}  // namespace riffle::cli
