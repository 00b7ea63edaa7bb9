#include "compare/inputs.hpp"

#include <algorithm>
#include <set>

namespace riffle::compare {
namespace {

constexpr std::int64_t most_entries = std::int64_t{1} << 30;  // so that a + b still has 32-bit offsets
constexpr std::int64_t most_terms = std::int64_t{1} << 32;
constexpr std::int64_t coarsest_rows = 32;
constexpr std::int64_t most_dense_values = std::int64_t{1} << 29;

void require_few(std::int64_t terms) {
  if (terms > most_terms) {
    throw Skipped("over 2^32 terms");
  }
}

void require_square(const Csr& a) {
  if (a.rows != a.cols) {
    throw Skipped("not square");
  }
}

std::string key(std::string name, auto... numbers) {
  (name.append(" ").append(std::to_string(static_cast<std::int64_t>(numbers))), ...);
  return name;
}

Array room_for(std::int64_t size, Element element) {
  if (size > most_dense_values) {
    throw Skipped("a dense operand of over 2^29 values");
  }
  return {nullptr, size, element};
}

Problem on(const Csr& a, const Csr& b = {}, const Csr& c = {}) {
  Problem problem;
  problem.a = a;
  problem.b = b;
  problem.c = c;
  return problem;
}

Problem posed(Problem problem, const Operation& operation) {
  problem.kernel = operation.kernel;
  problem.variant = operation.variant;
  problem.planned = operation.planned;
  problem.transposed = operation.transposed;
  problem.columns = operation.columns;
  return problem;
}

}  // namespace

Inputs::Inputs(io::HostMatrix matrix) : matrix_(std::move(matrix)) {
  if (matrix_.nnz() > most_entries) {
    throw std::length_error("compare: the matrix has " + std::to_string(matrix_.nnz()) +
                            " entries but the limit is " + std::to_string(most_entries));
  }
  const Array offsets = array_of(matrix_.row_offsets.data(), matrix_.row_offsets.size());
  given_ = {
      matrix_.rows,
      matrix_.cols,
      converted(arena_, offsets, Element::int32),
      array_of(matrix_.columns.data(), matrix_.nnz()),
      {matrix_.values.data(), matrix_.nnz(), matrix_.is_complex ? Element::complex128 : Element::real64}};
}

Problem Inputs::problem(const Operation& operation) { return posed(operands(operation), operation); }

Problem Inputs::operands(const Operation& operation) {
  switch (operation.kernel) {
    case Kernel::validate:
    case Kernel::transpose:
      return on(with_values(operation.values));
    case Kernel::segmented_merge:
      return merge_operands(operation.rows_per_segment);
    case Kernel::spgemm:
      return product_operands(operation);
    case Kernel::galerkin:
      return galerkin_operands(operation.level);
    case Kernel::add: {
      const Csr a = with_values(operation.values);
      return on(a,
                cached(matrices_, key("rotated", operation.values), [&] { return rows_rotated(arena_, a); }));
    }
    case Kernel::assemble:
      return cached(problems_, "triplets", [&] { return shuffled_triplets(arena_, given_); });
    case Kernel::color_columns:
      require_few(pairs_in_rows(given_));
      return on(with_values(Element::real64));
    case Kernel::row_dots: {
      Problem problem = on(with_values(Element::real64), {}, row_pairs(arena_, given_.rows));
      problem.entry_rows = entry_rows(arena_, problem.c);
      problem.y = room_for(given_.rows, Element::real64);
      return problem;
    }
    case Kernel::top_row_dots:
      return top_operands(operation.columns);
    case Kernel::blocked_spmv:
    case Kernel::densified:
    case Kernel::spmv:
    case Kernel::spmm:
    case Kernel::sddmm:
      return dense_operands(operation);
    default:
      return graph_operands(operation.kernel);
  }
}

Problem Inputs::merge_operands(std::int64_t rows_per_segment) {
  const std::int64_t segments = (given_.rows + rows_per_segment - 1) / rows_per_segment;
  Problem problem = on(with_values(Element::real64));
  problem.segment_runs = arena_.allocate(segments + 1, Element::int32);
  problem.segment_offsets = arena_.allocate(segments + 1, Element::int32);
  for_each_index(segments + 1, [&](std::int64_t segment) {
    const std::int64_t row = std::min(segment * rows_per_segment, given_.rows);
    problem.segment_runs.as<int>()[segment] = static_cast<int>(row);
    problem.segment_offsets.as<int>()[segment] = given_.offsets.as<int>()[row];
  });
  return problem;
}

Problem Inputs::product_operands(const Operation& operation) {
  const bool squares = operation.factors == Factors::usual && given_.rows == given_.cols;
  const bool transpose_first = operation.factors == Factors::transpose_a;
  if (squares) {
    require_few(product_terms(given_, given_));
  } else {
    require_few(transpose_first ? pairs_in_rows(given_) : gram_terms(given_));
  }
  const auto typed = [&](const Csr& a) { return operation.indices == Element::int64 ? widened(a) : a; };
  const Csr a = typed(with_values(operation.values));
  const Csr other = squares ? a : typed(transpose(operation.values));
  return transpose_first ? on(other, a) : on(a, other);
}

Problem Inputs::top_operands(int count) {
  constexpr std::int64_t batch_terms = std::int64_t{1} << 28;
  const Csr a = with_values(Element::real64);
  const Csr t = transpose(Element::real64);
  const Array starts = batches(arena_, a, t, batch_terms, most_terms / 2);
  Problem problem = on(first_rows(arena_, a, starts.as<int>()[starts.size - 1]), t, a);
  problem.segment_runs = starts;
  problem.y = room_for(problem.a.rows * count, Element::real64);
  return problem;
}

Problem Inputs::dense_operands(const Operation& operation) {
  const bool stored = operation.factors == Factors::stored_transpose;
  Problem problem = on(stored ? transpose(operation.values) : with_values(operation.values));
  const std::int64_t by_rows = problem.a.rows * operation.columns;
  const std::int64_t by_cols = problem.a.cols * operation.columns;
  if (operation.kernel == Kernel::blocked_spmv) problem.b = in_blocks(arena_, problem.a);
  if (operation.kernel == Kernel::densified) {
    room_for(given_.rows * given_.cols, Element::real64);
    problem.z = cached(arrays_, "densified", [&] { return densified(arena_, problem.a); });
  }
  if (operation.kernel == Kernel::sddmm) {
    problem.y = room_for(given_.entries(), operation.values);
    problem.x = dense(by_rows, operation.values, 1);
    problem.z = dense(by_cols, operation.values, 2);
  } else {
    problem.y = room_for(operation.transposed ? by_cols : by_rows, operation.values);
    problem.x = dense(operation.transposed ? by_rows : by_cols, operation.values, 1);
  }
  return problem;
}

Problem Inputs::graph_operands(Kernel kernel) {
  Problem problem = on(graph());
  if (kernel == Kernel::color_distance2) {
    require_few(product_terms(problem.a, problem.a));
  } else if (kernel == Kernel::masked_spgemm) {
    const Csr lower = lower_triangle(arena_, problem.a);
    require_few(product_terms(lower, lower));
    problem = on(lower, lower, lower);
    problem.y = room_for(lower.entries(), Element::real64);
  } else if (kernel == Kernel::gauss_seidel) {
    problem.a = dominant_system(arena_, problem.a);
    problem.x = dense(given_.rows, Element::real64, 1);
    problem.y = room_for(given_.rows, Element::real64);
  }
  return problem;
}

Problem Inputs::galerkin_operands(int level) {
  require_square(given_);
  Problem problem;
  for (int next = 0; next <= level; ++next) {
    if (next > 0 && problem.c.cols <= coarsest_rows) throw Skipped("the hierarchy has fewer levels");
    problem = cached(problems_, key("level", next), [&] {
      Arena temporary;
      const Csr a =
          next == 0 ? with_values(Element::real64)
                    : product_pattern(arena_, problem.a, product_pattern(temporary, problem.b, problem.c));
      const Csr p = prolongator(arena_, a);
      require_few(galerkin_terms(a, p));
      return on(transposed(arena_, p), a, p);
    });
  }
  return problem;
}

/// The matrix with its own values where they fit the type, and with random ones where they do not.
Csr Inputs::with_values(Element element) {
  Csr a = given_;
  a.values = cached(arrays_, key("values", element), [&] {
    const Element wide = element == Element::real32 ? Element::real64 : element;
    const Array values =
        given_.values.element == wide ? given_.values : random_values(arena_, a.entries(), wide, 0);
    return element == wide ? values : converted(arena_, values, element);
  });
  return a;
}

Csr Inputs::transpose(Element element) {
  const Element wide = element == Element::real32 ? Element::real64 : element;
  Csr t = cached(matrices_, key("transpose", wide), [&] { return transposed(arena_, with_values(wide)); });
  if (element != wide) t.values = converted(arena_, t.values, element);
  return t;
}

Csr Inputs::graph() {
  require_square(given_);
  return cached(matrices_, "graph", [&] { return symmetric_graph(arena_, given_); });
}

Array Inputs::dense(std::int64_t size, Element element, std::uint64_t seed) {
  return cached(arrays_, key("dense", size, element, seed),
                [&] { return random_values(arena_, room_for(size, element).size, element, seed); });
}

Csr Inputs::widened(Csr a) {
  a.offsets = converted(arena_, a.offsets, Element::int64);
  a.indices = converted(arena_, a.indices, Element::int64);
  return a;
}

Problem outline_of(const Operation& operation) {
  Problem problem;
  problem.a.offsets.element = problem.a.indices.element = operation.indices;
  problem.a.values.element = operation.values;
  return posed(problem, operation);
}

std::array<Array*, 14> operand_arrays(Problem& p) {
  return {&p.a.offsets,       &p.a.indices,  &p.a.values,  &p.b.offsets, &p.b.indices,
          &p.b.values,        &p.c.offsets,  &p.c.indices, &p.c.values,  &p.segment_runs,
          &p.segment_offsets, &p.entry_rows, &p.x,         &p.z};
}

double floor_bytes(Problem problem, const Result& result) {
  const Kernel kernel = problem.kernel;
  if (kernel == Kernel::validate || kernel == Kernel::sddmm || labels_vertices(kernel)) {
    problem.a.values = {};
  }
  if (kernel == Kernel::row_dots) {
    problem.c.offsets = problem.c.values = {};
  }
  if (kernel == Kernel::blocked_spmv || kernel == Kernel::top_row_dots) problem.b = {};  // a second form
  if (kernel == Kernel::densified) problem.z = {};
  problem.segment_offsets = {};  // they follow from the other offsets

  // Indices count at the problem's width, whatever width a contender chose for its result.
  std::size_t bytes = result.values.bytes();
  if (!problem.planned) {
    bytes += static_cast<std::size_t>(result.offsets.size + result.indices.size) *
             size_of(problem.a.indices.element);
  }
  std::set<const void*> counted;
  for (const Array* array : operand_arrays(problem)) {
    const bool is_pattern = array->element == Element::int32 || array->element == Element::int64;
    if (!(problem.planned && is_pattern) && counted.insert(array->data).second) {
      bytes += array->bytes();
    }
  }
  return static_cast<double>(bytes);
}

}  // namespace riffle::compare
