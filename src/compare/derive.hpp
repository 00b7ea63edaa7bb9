// Plain host code that derives the operations' operands from a matrix with 32-bit indices. It uses
// nothing of Riffle, so that every contender's input is independent of what is being measured.
#pragma once

#include <stdexcept>

#include "compare/arena.hpp"

namespace riffle::compare {

/// Why an operation is not run on a matrix. This is not a failure.
class Skipped : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Values uniform in (-1, 1), of type double or complex double.
Array random_values(Arena& arena, std::int64_t size, Element element, std::uint64_t seed);

/// A copy in another type, which is from one integer type to the other, or from double to float.
Array converted(Arena& arena, const Array& array, Element element);

/// The values are doubles or complex doubles.
Csr transposed(Arena& arena, const Csr& a);

/// Row r of the result is row r + 1 of a, and its last row is a's first.
Csr rows_rotated(Arena& arena, const Csr& a);

/// The pattern of a + a^T without the diagonal, with random values.
Csr symmetric_graph(Arena& arena, const Csr& a);

/// The graph's entries below the diagonal.
Csr lower_triangle(Arena& arena, const Csr& graph);

/// How many times a diagonal entry of dominant_system exceeds the sum of its row's other magnitudes.
inline constexpr double dominance = 8;
/// The graph plus a dominant diagonal.
Csr dominant_system(Arena& arena, const Csr& graph);

/// A pattern with one entry in each row: even rows have the next row's number, odd rows a distant one.
Csr row_pairs(Arena& arena, std::int64_t rows);

/// The pattern of a b, with random values.
Csr product_pattern(Arena& arena, const Csr& a, const Csr& b);

/// The pattern of a smoothed-aggregation prolongator for the square matrix a, with random values.
Csr prolongator(Arena& arena, const Csr& a);

/// The pattern of a's first rows, with random values.
Csr first_rows(Arena& arena, const Csr& a, std::int64_t rows);

/// Cuts the rows of a b into batches of at most `batch_terms` terms or one row, and stops once there are
/// `most_terms`. Returns the first row of each batch, then the end of the last.
Array batches(Arena& arena, const Csr& a, const Csr& b, std::int64_t batch_terms, std::int64_t most_terms);

/// The same matrix with a 3 by 3 row-major block for each entry. Skips a matrix that is not made of them.
Csr in_blocks(Arena& arena, const Csr& a);

/// The same matrix with all its zeros, row-major.
Array densified(Arena& arena, const Csr& a);

/// The row of each entry.
Array entry_rows(Arena& arena, const Csr& a);

/// Fills in a and entry_rows with the matrix's entries, half of them twice, in shuffled blocks: as a
/// finite element code produces them, element by element.
Problem shuffled_triplets(Arena& arena, const Csr& a);

/// The number of terms in a b, in a a^T, and in a^T a.
std::int64_t product_terms(const Csr& a, const Csr& b);
std::int64_t gram_terms(const Csr& a);
std::int64_t pairs_in_rows(const Csr& a);

/// At least the number of terms in p^T (a p).
std::int64_t galerkin_terms(const Csr& a, const Csr& p);

}  // namespace riffle::compare
