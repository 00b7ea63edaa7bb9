// Runs each core kernel on a band matrix, on Kokkos's default space, and checks it against a formula.
// The default size has over 2^31 entries, and needs about 110 GB to transpose, and 80 GB for the rest.
//
// usage: riffle_scale [ROWS]
#include <cstdio>
#include <riffle/riffle.hpp>

namespace {

using riffle::Count;
using Exec = Kokkos::DefaultExecutionSpace;
using Matrix = riffle::CsrMatrix<double, std::int64_t, int>;
using Offsets = Kokkos::View<std::int64_t*>;
using Indices = Kokkos::View<int*>;
using Values = Kokkos::View<double*>;
using Range = Kokkos::RangePolicy<Exec, Kokkos::IndexType<Count>>;

/// Small integers, so that sums are exact.
KOKKOS_INLINE_FUNCTION double value_at(Count row, Count column) {
  return static_cast<double>((3 * row + column) % 7 + 1);
}

struct Band {
  Count rows;
  Count reach;

  [[nodiscard]] KOKKOS_FUNCTION Count first(Count row) const { return Kokkos::max<Count>(row - reach, 0); }
  [[nodiscard]] KOKKOS_FUNCTION Count end(Count row) const { return Kokkos::min(row + reach + 1, rows); }
};

Matrix matrix_of(Band band) {
  const Offsets offsets("offsets", band.rows + 1);
  Count entries = 0;
  Kokkos::parallel_scan(
      Range(0, band.rows),
      KOKKOS_LAMBDA(Count row, Count & sum, bool is_final) {
        sum += band.end(row) - band.first(row);
        if (is_final) offsets(row + 1) = sum;
      },
      entries);
  const Indices columns("columns", entries);
  const Values values("values", entries);
  Kokkos::parallel_for(
      Range(0, band.rows), KOKKOS_LAMBDA(Count row) {
        for (Count column = band.first(row), entry = offsets(row); column < band.end(row);
             ++column, ++entry) {
          columns(entry) = static_cast<int>(column);
          values(entry) = value_at(row, column);
        }
      });
  return riffle::csr_matrix(Exec(), band.rows, band.rows, offsets, columns, values);
}

template <class IsRight>
Count count_wrong(Count size, const IsRight& is_right) {
  Count wrong = 0;
  Kokkos::parallel_reduce(
      Range(0, size), KOKKOS_LAMBDA(Count at, Count & sum) { sum += is_right(at) ? 0 : 1; }, wrong);
  return wrong;
}

template <class Formula>
Count wrong_rows(const Matrix& result, Band band, const Formula& formula) {
  const auto offsets = result.row_offsets();
  const auto columns = result.columns();
  const auto values = result.values();
  return count_wrong(
      band.rows, KOKKOS_LAMBDA(Count row) {
        bool right = offsets(row + 1) - offsets(row) == band.end(row) - band.first(row);
        for (Count column = band.first(row), entry = offsets(row); right && column < band.end(row);
             ++column, ++entry)
          right = columns(entry) == column && values(entry) == formula(row, column);
        return right;
      });
}

template <riffle::Op op>
Count check_spmv(const Matrix& a, Band band) {
  const Values x("x", band.rows);
  const Values y("y", band.rows);
  Kokkos::parallel_for(Range(0, band.rows), KOKKOS_LAMBDA(Count at) { x(at) = value_at(0, at); });
  riffle::spmv(Exec(), a, x, y, {.op = op});
  return count_wrong(
      band.rows, KOKKOS_LAMBDA(Count row) {
        double sum = 0;
        for (Count at = band.first(row); at < band.end(row); ++at)
          sum += (op == riffle::Op::none ? value_at(row, at) : value_at(at, row)) * value_at(0, at);
        return y(row) == sum;
      });
}

/// As many entries, on too many diagonals for a GPU to walk.
Count check_broad_transposed_spmv(const Matrix& /*a*/, Band band) {
  const Band broad{band.rows / 64, band.reach * 66};
  return check_spmv<riffle::Op::transpose>(matrix_of(broad), broad);
}

Count check_transpose(const Matrix& a, Band band) {
  return wrong_rows(
      riffle::transpose(Exec(), a), band, KOKKOS_LAMBDA(Count i, Count j) { return value_at(j, i); });
}

Count check_add(const Matrix& a, Band band) {
  return wrong_rows(
      riffle::add(Exec(), a, matrix_of({band.rows, 0})), band,
      KOKKOS_LAMBDA(Count i, Count j) { return value_at(i, j) * (i == j ? 2 : 1); });
}

Count check_spgemm(const Matrix& a, Band band) {
  return wrong_rows(
      riffle::spgemm(Exec(), a, matrix_of({band.rows, 0})), band,
      KOKKOS_LAMBDA(Count i, Count j) { return value_at(i, j) * value_at(j, j); });
}

/// Each segment is two rows. A column stands in it once for each of them that reaches it.
Count check_merge(const Matrix& a, Band band) {
  const Offsets segments("segments", band.rows / 2 + 1);
  Kokkos::parallel_for(Range(0, band.rows / 2 + 1), KOKKOS_LAMBDA(Count at) { segments(at) = 2 * at; });
  const auto offsets = a.row_offsets();
  const Indices merged("merged", a.nnz());
  riffle::segmented_merge(Exec(), segments, offsets, a.columns(), merged);
  return count_wrong(
      band.rows / 2, KOKKOS_LAMBDA(Count segment) {
        const Count row = 2 * segment;
        Count entry = offsets(row);
        bool right = true;
        for (Count column = band.first(row); column < band.end(row + 1); ++column) {
          if (column < band.end(row)) right &= merged(entry++) == column;
          if (column >= band.first(row + 1)) right &= merged(entry++) == column;
        }
        return right;
      });
}

Count check_color(const Matrix& a, Band band) {
  const Indices colors("colors", band.rows);
  const Count count = riffle::color_into(Exec(), a, colors);
  return count_wrong(
      band.rows, KOKKOS_LAMBDA(Count row) {
        bool right = colors(row) >= 0 && colors(row) < count && count <= 2 * band.reach + 1;
        for (Count other = band.first(row); other < row; ++other) right &= colors(other) != colors(row);
        return right;
      });
}

}  // namespace

int main(int argc, char** argv) try {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const Band band{(argc > 1 ? std::stoll(argv[1]) : Count{1} << 26) / 2 * 2, 16};
  const Matrix a = matrix_of(band);
  std::printf("%lld entries on %s\n", static_cast<long long>(a.nnz()), Exec::name());
  bool passed = true;
  for (const auto& [name, check] : {std::pair{"spmv", &check_spmv<riffle::Op::none>},
                                    {"transposed spmv", &check_spmv<riffle::Op::transpose>},
                                    {"transposed spmv of a broad band", &check_broad_transposed_spmv},
                                    {"segmented_merge", &check_merge},
                                    {"add", &check_add},
                                    {"spgemm", &check_spgemm},
                                    {"color", &check_color},
                                    {"transpose", &check_transpose}}) {
    const Kokkos::Timer timer;
    const Count wrong = check(a, band);
    std::printf("%s: %lld wrong rows, %.2f s with the check\n", name, static_cast<long long>(wrong),
                timer.seconds());
    std::fflush(stdout);
    riffle::release_memory(Exec());
    passed &= wrong == 0;
  }
  return passed ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
