#include "io/matrix_market.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <sys/resource.h>

#include <array>
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <cmath>
#include <csignal>
#include <fstream>
#include <random>
#include <sstream>

#include "io/generators.hpp"
#include "io/load.hpp"
#include "same_matrix.hpp"

using namespace riffle::io;
using namespace std::string_literals;
using Catch::Matchers::ContainsSubstring;
namespace fs = std::filesystem;

namespace {

const std::string banner = "%%MatrixMarket matrix ";
const std::string general = banner + "coordinate real general\n";
const std::string sample = general + "% note\n2 3 3\n2 2 3.5\n1 3 -2e-1\n1 1 1\n";

/// A test's own temporary folder.
class Folder {
 public:
  Folder() { fs::create_directory(root_); }
  ~Folder() { fs::remove_all(root_); }
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;

  std::string path(const std::string& name) const { return root_ / name; }
  auto file_count() const { return std::distance(fs::directory_iterator(root_), {}); }

  std::string save(const std::string& text, const std::string& name = "a.mtx") const {
    OutputFile file(path(name));
    file.write(text);
    file.commit();
    return path(name);
  }

  HostMatrix read(const std::string& text, int threads = 1) const {
    std::ofstream(path("a.mtx"), std::ios::binary) << text;
    return read_matrix_market(path("a.mtx"), threads);
  }

  std::string tar(const std::vector<std::pair<std::string, std::string>>& members) const {
    archive* writer = archive_write_new();
    archive_write_add_filter_gzip(writer);
    archive_write_set_format_ustar(writer);
    archive_write_open_filename(writer, path("a.tar.gz").c_str());
    for (const auto& [name, text] : members) {
      archive_entry* entry = archive_entry_new();
      archive_entry_set_pathname(entry, name.c_str());
      archive_entry_set_filetype(entry, AE_IFREG);
      archive_entry_set_size(entry, std::ssize(text));
      archive_write_header(writer, entry);
      archive_write_data(writer, text.data(), text.size());
      archive_entry_free(entry);
    }
    archive_write_free(writer);
    return path("a.tar.gz");
  }

 private:
  fs::path root_ = fs::temp_directory_path() / ("riffle-" + std::to_string(std::random_device()()));
};

std::string contents(const std::string& path) {
  return (std::ostringstream() << std::ifstream(path, std::ios::binary).rdbuf()).str();
}

std::string replaced(const std::string& text, char from, const std::string& to) {
  std::string result;
  for (const char c : text) result += c == from ? to : std::string(1, c);
  return result;
}

std::string repeated(const std::string& text, int times) {
  std::string result;
  while (times-- > 0) result += text;
  return result;
}

void write(const std::string& path, const HostMatrix& matrix) {
  OutputFile file(path);
  write_matrix_market(file, matrix, 3);
}

using Values = Buffer<double>;

}  // namespace

TEST_CASE_METHOD(Folder, "a file is read into sorted rows") {
  const HostMatrix a = read(sample);
  CHECK((a.rows == 2 && a.cols == 3 && !a.is_complex));
  CHECK(a.row_offsets == Buffer<std::int64_t>{0, 2, 3});
  CHECK(a.columns == Buffer<std::int32_t>{0, 2, 1});
  CHECK(a.values == Values{1, -0.2, 3.5});
  CHECK(read(general + "0 0 0").row_offsets.size() == 1);
  CHECK(read(general + "1 1 3\n1 1 1e16\n1 1 1\n1 1 -1e16").values == Values{0});
  CHECK(read(general + "1 1 3\n1 1 1e16\n1 1 -1e16\n1 1 1").values == Values{1});
}

TEST_CASE_METHOD(Folder, "other ways to save a file read like the original") {
  for (const std::string& text :
       {replaced(sample, '\n', "\r\n"), replaced(sample, '\n', "\r"), "\xef\xbb\xbf" + sample,
        replaced(sample, ' ', "\t"), replaced(sample, '\n', " \t\n\n  "), "\n" + sample,
        replaced(sample, 'e', "E"), replaced(sample, '\n', " % why\n%\n"),
        sample.substr(0, sample.size() - 1), general + "2 3 3\n+2 02 +.35D1\n1 3 -2.d-1\n1 1 1.\n",
        general + "2.0 3. 3E+00\n2.000000e+00 0.2D1 3.5\n1.0 30e-1 -0.2\n1 1 1\n"}) {
    CAPTURE(text);
    CHECK(same_bits(read(text), read(sample)));
  }
}

TEST_CASE_METHOD(Folder, "symmetries are expanded") {
  const auto values = [&](const std::string& rest) { return read(banner + rest).values; };
  CHECK(values("coordinate real symmetric\n2 2 2\n2 1 5\n1 1 7") == Values{7, 5, 5});
  CHECK(values("coordinate integer skew-symmetric\n2 2 1\n2 1 5") == Values{-5, 5});
  CHECK(values("coordinate pattern symmetric\n2 2 1\n2 1") == Values{1, 1});
  CHECK(values("coordinate complex symmetric\n2 2 1\n2 1 5 6") == Values{5, 6, 5, 6});
  CHECK(values("coordinate complex hermitian\n2 2 1\n2 1 5 6") == Values{5, -6, 5, 6});
  CHECK(values("coordinate complex skew-symmetric\n2 2 1\n2 1 5 6") == Values{-5, -6, 5, 6});
  CHECK(values("array real general\n2 3\n1\n2\n3\n4\n0\n6") == Values{1, 3, 0, 2, 4, 6});
  CHECK(values("array real symmetric\n2 2\n1\n2\n3") == Values{1, 2, 2, 3});
  CHECK(values("array real skew-symmetric\n3 3\n1\n2\n3") == Values{-1, -2, 1, -3, 2, 3});
  CHECK(values("array real skew-symmetric\n1 1").empty());
  CHECK(values("array real general\n0 4").empty());
}

TEST_CASE_METHOD(Folder, "an array's entries keep their places across chunks") {
  constexpr int size = 600;
  for (const std::string symmetry : {"general", "symmetric", "skew-symmetric"}) {
    std::string array = banner + "array integer " + symmetry + "\n600 600\n";
    std::string entries;
    int count = 0;
    for (int column = 1; column <= size; ++column) {
      const int first_row = symmetry == "general" ? 1 : column + (symmetry == "symmetric" ? 0 : 1);
      for (int row = first_row; row <= size; ++row) {
        const std::string value = std::to_string(++count) + "\r\n";
        array += value;
        entries += std::to_string(row) + " " + std::to_string(column) + " " + value;
      }
    }
    const std::string sizes = "\n600 600 " + std::to_string(count) + "\n";
    CHECK(same_bits(read(array, 3), read(banner + "coordinate real " + symmetry + sizes + entries)));
  }
}

TEST_CASE_METHOD(Folder, "a bad file is refused with its name, line and cause") {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"", "1: the file is empty"},
      {"1 1 1\n", "1: a Matrix Market file is ASCII or UTF-8 text that starts with"},
      {banner + "coordinate real\n", "1: the banner's symmetry is missing"},
      {banner + "array pattern general\n", "1: an array lists values"},
      {general + "%\n", "2: the file ends before its size line"},
      {general + "2 2\n", "2: the number of entries is missing"},
      {general + "-2 2 0\n", "2: the number of rows is '-2'"},
      {general + "10000000000000 2 0\n", "2: the number of rows is '10000000000000'"},
      {general + "2 2 1000000000000000\n", "2: the number of entries is '1000000000000000'"},
      {general + "2 2 1000000000000\n", "2: a matrix of 2 rows and 1000000000000 entries needs"},
      {banner + "array real general\n2000000000 2000000000\n", "2: a matrix of 2000000000 rows"},
      {banner + "array real symmetric\n2 3\n", "2: a matrix with a symmetry must be square"},
      {general + "2 2 1\n0 1 1\n", "3: the row is '0', but must be a whole number from 1 to 2"},
      {general + "2 2 1\n1 18446744073709551617 1\n", "3: the column is '18446744073709551617'"},
      {general + "2 2 1\n1 1.5 1\n", "3: the column is '1.5'"},
      {general + "200000 2 1\n1.2346e+05 1 1\n", "3: the row is '1.2346e+05', but must be written with all"},
      {general + "2 2 1\n3.0 1 1\n", "3: the row is '3.0', but must be a whole number from 1 to 2"},
      {general + "2 2 nan\n", "2: the number of entries is 'nan', but must be a whole number"},
      {general + "2 2 2\n1 1\n2\n", "3: the value is missing"},
      {general + "2 2 1\r\n\r\n1 1 1,5\r\n", "4: the value is '1,5', but must be a number"},
      {general + "2 2 1\n1 1 1\0\n"s, "3: the value is '1\\x00'"},
      {general + "2 2 1\n1 1 +-1\n", "3: the value is '+-1'"},
      {general + "2 2 1\n1 1 1 2\n", "3: unexpected '2' after the value"},
      {banner + "array integer general\n1 1\n0.5\n", "3: the value is '0.5', but must be a whole"},
      {banner + "array complex general\n1 1\n0.5\n", "3: the imaginary part is missing"},
      {general + "2 2 2\n1 1 1\n", "3: too few entries: the file ends after 1 of the 2"},
      {general + "2 2 1\n1 1 1\n\n2 2 1\nx\n", "5: too many entries"},
      {general + "2 2 1\n" + std::string(2 << 20, '1'), "3: the line is longer than the limit"}};
  for (const auto& [text, message] : cases) {
    CHECK_THROWS_WITH(read(text), ContainsSubstring(path("a.mtx") + ": line " + message));
  }
  CHECK_THROWS_WITH(load_matrix(path("none.mtx")), ContainsSubstring("none.mtx: No such file"));
  CHECK_THROWS_WITH(load_matrix(path("")), ContainsSubstring("Is a directory"));
  CHECK_THROWS_WITH(load_matrix("stencil9:4"), ContainsSubstring("generators are stencil7"));
}

TEST_CASE_METHOD(Folder, "the first error is reported, at its line, however the text is cut") {
  // Seven bytes a line put the cuts at every place in a line, between CR and LF too.
  const std::string lines = repeated("1 1 1\r\n", 600000);
  const std::string text = general + "1 1 2000000\n" + lines + "1 2 1\n" + lines + "x\n";
  for (const int threads : {1, 2, 7}) {
    CHECK_THROWS_WITH(read(text, threads), ContainsSubstring("line 600003: the column is '2'"));
  }
}

TEST_CASE_METHOD(Folder, "damaged text is read or refused, never anything else") {
  std::mt19937 random(3);
  const std::string symbols = "0123456789 \n\r\t%-+.eDx\0\xff"s;
  int refused = 0;
  constexpr int trials = 1000;
  for (int trial = 0; trial < trials; ++trial) {
    std::string text = trial % 2 == 0 ? sample : banner + "array complex hermitian\n2 2\n1 0\n2 3\n4 0";
    for (int edit = 0; edit <= trial % 3; ++edit) {
      const auto place = text.size() - 1 - random() % 24;
      text.replace(place, random() % 2, 1, symbols[random() % symbols.size()]);
    }
    CAPTURE(text);
    try {
      const HostMatrix a = read(text);
      REQUIRE(a.row_offsets.back() == a.nnz());
      REQUIRE(std::ranges::all_of(a.columns, [&](int column) { return column < a.cols; }));
    } catch (const std::runtime_error& error) {
      REQUIRE_THAT(error.what(), ContainsSubstring("a.mtx: line "));
      ++refused;
    }
  }
  CHECK((refused > 0 && refused < trials));
}

TEST_CASE_METHOD(Folder, "compressed files are written and read") {
  const HostMatrix a = generate("uniform:1000");
  for (const std::string suffix : {".gz", ".bz2", ".xz", ".zst"}) {
    CAPTURE(suffix);
    write(path("a.mtx" + suffix), a);
    const std::string packed = contents(path("a.mtx" + suffix));
    CHECK(!packed.starts_with("%%"));
    CHECK(same_bits(read(packed), a));
    CHECK_THROWS_WITH(read(packed.substr(0, packed.size() / 2)), ContainsSubstring("a.mtx: "));
  }
}

TEST_CASE_METHOD(Folder, "the matrix is found among an archive's members") {
  const std::string other = general + "1 1 0\n";
  const HostMatrix a = read(sample);
  CHECK(same_bits(a, load_matrix(tar({{"m/m_b.mtx", other}, {"m/m.txt", "x"}, {"m/m.mtx", sample}}))));
  CHECK(same_bits(a, load_matrix(tar({{"README", "x"}, {"._b.mtx", "x"}, {"b.mtx", sample}}))));
  CHECK_THROWS_WITH(load_matrix(tar({{"b.mtx", other}, {"c.mtx", other}})),
                    ContainsSubstring("no member NAME/NAME.mtx, and 2 other"));
  CHECK_THROWS_WITH(load_matrix(tar({{"m/m.mtx", general + "x"}})),
                    ContainsSubstring("a.tar.gz (m/m.mtx): line 2"));
}

TEST_CASE_METHOD(Folder, "files that expand into nothing useful are refused") {
  const std::string comments = repeated("%" + std::string(1022, ' ') + "\n", 66 << 10);
  for (const std::string& start : {general, general + "1 1 1\n"}) {
    CHECK_THROWS_WITH(load_matrix(save(start + comments, "a.zst")),
                      ContainsSubstring("comments and blanks exceed the limit"));
  }
  CHECK_THROWS_WITH(load_matrix(tar({{"m/x", std::string(128 << 20, 'x')}, {"m/m.mtx", sample}})),
                    ContainsSubstring("expand more than 200-fold"));
}

TEST_CASE_METHOD(Folder, "written values read back exactly") {
  HostMatrix a = generate("road:330");  // Has empty rows, and takes more than one round.
  std::mt19937_64 random(5);
  for (const bool is_complex : {false, true}) {
    a.is_complex = is_complex;
    a.values.resize(a.nnz() * a.doubles_per_value());
    for (double& value : a.values) {
      value = std::bit_cast<double>(random());
      if (std::isnan(value)) value = NAN;
    }
    std::ranges::copy(Values{-0.0, 0.0, INFINITY, -INFINITY, 5e-324, -2.2250738585072014e-308},
                      a.values.begin());
    write(path("a.mtx"), a);
    CHECK(same_bits(read_matrix_market(path("a.mtx"), 7), a));
  }
  write(path("b.mtx"), read(sample));
  CHECK(contents(path("b.mtx")) == general + "2 3 3\n1 1 1\n1 3 -0.2\n2 2 3.5\n");
}

TEST_CASE_METHOD(Folder, "vectors are arrays, and may be read from one sparse row or column") {
  OutputFile file(path("x.mtx"));
  write_matrix_market(file, load_vector(save(general + "1 3 1\n1 2 0.5")));
  CHECK(contents(path("x.mtx")) == banner + "array real general\n3 1\n0\n0.5\n0\n");
  CHECK(load_vector(path("x.mtx")).values == Values{0, 0.5, 0});
  CHECK_THROWS_WITH(load_vector(save(sample)), ContainsSubstring("but this is 2 x 3"));
}

TEST_CASE_METHOD(Folder, "a failed write leaves the old file whole and nothing else") {
  const std::string old = save("old");
  OutputFile(old).write("abandoned");

  rlimit before{};
  getrlimit(RLIMIT_FSIZE, &before);
  const rlimit small{.rlim_cur = 4096, .rlim_max = before.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &small);
  std::string message;
  try {
    write(old, generate("uniform:1000"));
  } catch (const std::exception& error) {
    message = error.what();
  }
  setrlimit(RLIMIT_FSIZE, &before);
  std::signal(SIGXFSZ, handler);

  CHECK_THAT(message, ContainsSubstring("a.mtx: cannot be written: File too large"));
  CHECK(contents(old) == "old");
  CHECK(file_count() == 1);
  CHECK_THROWS_WITH(OutputFile(path("none/a.mtx")), ContainsSubstring("No such file"));
  CHECK_THROWS_WITH(OutputFile(path("")), ContainsSubstring("Is a directory"));
}

TEST_CASE_METHOD(Folder, "replacing a file keeps its permissions and the links to it") {
  const auto private_file = fs::perms::owner_read | fs::perms::owner_write;
  fs::permissions(save("old"), private_file);
  fs::create_symlink("a.mtx", path("link"));
  save("new", "link");
  CHECK(fs::is_symlink(path("link")));
  CHECK(contents(path("a.mtx")) == "new");
  CHECK(fs::status(path("a.mtx")).permissions() == private_file);
}

TEST_CASE("files from public test suites give their expected results") {
  const std::string folder = RIFFLE_DATA_DIR "/format/";
  std::ifstream table(folder + "EXPECTED.tsv");
  if (!table) SKIP("needs " + folder);
  std::string line;
  std::getline(table, line);
  while (std::getline(table, line)) {
    std::array<std::string, 7> fields;
    std::istringstream row(line);
    for (auto& field : fields) row >> field;
    const std::string& name = fields[0];
    CAPTURE(name);
    if (fields[1] == "error") {
      CHECK_THROWS_WITH(load_matrix(folder + name), ContainsSubstring(name + ": line "));
      continue;
    }
    const HostMatrix a = load_matrix(folder + name);
    CHECK(a.rows == std::stol(fields[2]));
    CHECK(a.cols == std::stol(fields[3]));
    CHECK(a.nnz() == std::stol(fields[4]));
    std::array<double, 2> sums{};
    for (std::size_t i = 0; i < a.values.size(); ++i) sums[i % a.doubles_per_value()] += a.values[i];
    for (const int part : {0, 1}) {
      const double expected = std::stod(fields[5 + part]);
      CHECK((std::isnan(expected) ? std::isnan(sums[part])
                                  : std::abs(sums[part] - expected) <= 1e-9 * (1 + std::abs(expected))));
    }
  }
}
