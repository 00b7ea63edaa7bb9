// The parts of multigrid.cpp: a finite element mesh, a smoothed-aggregation hierarchy and conjugate
// gradients.
#pragma once

#include <memory>
#include <riffle/riffle.hpp>
#include <vector>
#if RIFFLE_HAS_TBB
#include <oneapi/tbb/parallel_for.h>

#include <riffle/tbb.hpp>
#endif

constexpr int time_steps = 3;
constexpr double step_length = 0.05;
constexpr double tolerance = 1e-10;
constexpr int most_iterations = 50;
constexpr int coarsest_size = 40;

// ---- The application's own arrays and loops

template <class Exec, class T = double>
using Array = Kokkos::View<T*, typename Exec::memory_space>;
template <class Exec>
using Matrix = riffle::CsrMatrix<double, int, int, typename Exec::memory_space>;

template <class Exec, class T = double>
Array<Exec, T> uninitialised(const char* label, riffle::Count size) {
  return Array<Exec, T>(Kokkos::view_alloc(Kokkos::WithoutInitializing, std::string(label)), size);
}

template <class Exec, class Body>
void for_each(const Exec& exec, riffle::Count size, const Body& body) {
  Kokkos::parallel_for("multigrid", Kokkos::RangePolicy<Exec>(exec, 0, size), body);
}

#if RIFFLE_HAS_TBB
template <class Body>
void for_each(const riffle::Tbb& /*exec*/, riffle::Count size, const Body& body) {
  tbb::parallel_for(riffle::Count{0}, size, body);
}
#endif

template <class Exec>
void fill(const Exec& exec, const Array<Exec>& x, double value) {
  for_each(exec, x.size(), KOKKOS_LAMBDA(int i) { x(i) = value; });
}

// ---- Finite elements

// The unit cube in n^3 elements. Each gives 8 by 8 triplets, one for each pair of its corners.
struct Mesh {
  int n;

  [[nodiscard]] int unknowns() const { return (n - 1) * (n - 1) * (n - 1); }
  [[nodiscard]] int triplets() const { return 64 * n * n * n; }

  // The unknown at an element's corner, or -1 on the boundary, where the temperature is zero.
  [[nodiscard]] KOKKOS_FUNCTION int unknown(int element, int corner) const {
    const int x = element % n + corner % 2;
    const int y = element / n % n + corner / 2 % 2;
    const int z = element / n / n + corner / 4;
    if (x % n == 0 || y % n == 0 || z % n == 0) return -1;
    return ((z - 1) * (n - 1) + y - 1) * (n - 1) + x - 1;
  }

  // The number of coordinates in which a triplet's two corners differ.
  KOKKOS_FUNCTION static int distance(int triplet) {
    const int differences = (triplet / 8 ^ triplet) % 8;
    return differences % 2 + differences / 2 % 2 + differences / 4;
  }

  [[nodiscard]] KOKKOS_FUNCTION double mass(int triplet) const {
    return 1.0 / (27 << distance(triplet)) / n / n / n;
  }

  // A layer that conducts well moves along x.
  [[nodiscard]] KOKKOS_FUNCTION double stiffness(int triplet, int step) const {
    const double from_layer = (triplet / 64 % n + 0.5) / n - (step + 1.0) / (time_steps + 1);
    const double conductivity = 1 + 20 / (1 + 100 * from_layer * from_layer);
    const double twelfths[] = {4, 0, -1, -1};
    return conductivity * twelfths[distance(triplet)] / 12 / n;
  }
};

template <class Exec>
riffle::AssemblyPlan<int, int, typename Exec::memory_space> plan_assembly(const Exec& exec, Mesh mesh) {
  const auto rows = uninitialised<Exec, int>("rows", mesh.triplets());
  const auto columns = uninitialised<Exec, int>("columns", mesh.triplets());
  for_each(
      exec, mesh.triplets(), KOKKOS_LAMBDA(int triplet) {
        rows(triplet) = mesh.unknown(triplet / 64, triplet / 8 % 8);
        columns(triplet) = mesh.unknown(triplet / 64, triplet % 8);
      });
  return riffle::assembly_plan(exec, mesh.unknowns(), mesh.unknowns(), rows, columns,
                               {.negative = riffle::NegativeIndices::skip});
}

// The triplets of M + weight K, for the mass matrix M and the stiffness matrix K at this step.
template <class Exec>
void integrate(const Exec& exec, Mesh mesh, double weight, int step, const Array<Exec>& triplets) {
  for_each(
      exec, mesh.triplets(), KOKKOS_LAMBDA(int triplet) {
        triplets(triplet) = mesh.mass(triplet) + weight * mesh.stiffness(triplet, step);
      });
}

// ---- Multigrid

// A matrix on a plan's pattern, with values for the plan to fill.
template <class Exec>
struct Refillable {
  Array<Exec> values;
  Matrix<Exec> matrix;

  explicit Refillable(const typename Matrix<Exec>::Pattern& pattern)
      : values(uninitialised<Exec>("values", pattern.nnz())), matrix(pattern, values) {}
};

// Row i has a one in the column of the aggregate that holds i.
template <class Exec>
Matrix<Exec> tentative_prolongator(const Exec& exec, const Matrix<Exec>& a) {
  const auto aggregates = riffle::aggregate(exec, a, {.symmetry = riffle::Symmetry::assume});
  const auto offsets = uninitialised<Exec, int>("offsets", a.rows() + 1);
  const auto ones = uninitialised<Exec>("ones", a.rows());
  for_each(exec, a.rows() + 1, KOKKOS_LAMBDA(int row) { offsets(row) = row; });
  fill(exec, ones, 1);
  return riffle::csr_matrix(exec, a.rows(), aggregates.count, offsets, aggregates.labels, ones);
}

// I - 4/3 D^-1 a. D holds the rows' absolute sums, so no eigenvalue of D^-1 a exceeds 1.
template <class Exec>
void fill_jacobi(const Exec& exec, const Matrix<Exec>& a, const Array<Exec>& jacobi) {
  const auto offsets = a.row_offsets();
  const auto columns = a.columns();
  const auto values = a.values();
  for_each(
      exec, a.rows(), KOKKOS_LAMBDA(int row) {
        double sum = 0;
        for (int entry = offsets(row); entry < offsets(row + 1); ++entry) sum += Kokkos::abs(values(entry));
        for (int entry = offsets(row); entry < offsets(row + 1); ++entry)
          jacobi(entry) = (columns(entry) == row ? 1 : 0) - 4.0 / 3 * values(entry) / sum;
      });
}

// From a level's matrix a to p = jacobi tentative, r = p^T and the coarse matrix r a p.
template <class Exec>
struct Coarsening {
  using Space = typename Exec::memory_space;

  Matrix<Exec> tentative;
  Refillable<Exec> jacobi;
  riffle::SpgemmPlan<double, int, int, Space> p_plan;
  Refillable<Exec> p;
  riffle::TransposePlan<int, int, Space> r_plan;
  Refillable<Exec> r;
  riffle::GalerkinPlan<double, int, int, Space> coarse_plan;
  Refillable<Exec> coarse;

  Coarsening(const Exec& exec, const Matrix<Exec>& a)
      : tentative(tentative_prolongator(exec, a)),
        jacobi(a.pattern()),
        p_plan(riffle::spgemm_plan(exec, jacobi.matrix, tentative)),
        p(p_plan.pattern()),
        r_plan(riffle::transpose_plan(exec, p.matrix)),
        r(r_plan.pattern()),
        coarse_plan(riffle::galerkin_plan(exec, r.matrix, a, p.matrix)),
        coarse(coarse_plan.pattern()) {
    update(exec, a);
  }

  void update(const Exec& exec, const Matrix<Exec>& a) {
    fill_jacobi(exec, a, jacobi.values);
    p_plan.run(exec, jacobi.matrix, tentative, p.values);
    r_plan.run(exec, p.matrix, r.values);
    coarse_plan.run(exec, r.matrix, a, p.matrix, coarse.values);
  }
};

// One level and, through `below`, all the coarser ones.
template <class Exec>
struct Level {
  using Product = riffle::SpmvPlan<Exec, Matrix<Exec>>;
  struct Below;

  Product times_a;
  riffle::GaussSeidelPlan<Exec, Matrix<Exec>> smoother;
  Array<Exec> residual;
  std::unique_ptr<Below> below;

  Level(const Exec& exec, const Matrix<Exec>& a)
      : times_a(riffle::spmv_plan(exec, a)),
        smoother(
            riffle::gauss_seidel_plan(exec, a, riffle::ColorOptions{.symmetry = riffle::Symmetry::assume})),
        residual(uninitialised<Exec>("residual", a.rows())),
        below(a.rows() > coarsest_size ? std::make_unique<Below>(exec, a) : nullptr) {}

  void update(const Exec& exec, const Matrix<Exec>& a) {
    times_a.update(exec, a);
    smoother.update(exec, a);
    if (!below) return;
    below->matrices.update(exec, a);
    below->times_r.update(exec, below->matrices.r.matrix);
    below->times_p.update(exec, below->matrices.p.matrix);
    below->level.update(exec, below->matrices.coarse.matrix);
  }

  void find_residual(const Exec& exec, const Array<Exec>& b, const Array<Exec>& x,
                     const Array<Exec>& result) {
    riffle::axpby(exec, 1, b, 0, result);
    times_a.run(exec, x, result, {.alpha = -1, .beta = 1});
  }

  // x approximates a^-1 b. The cycle is symmetric, as conjugate gradients need.
  void v_cycle(const Exec& exec, const Array<Exec>& b, const Array<Exec>& x) {
    fill(exec, x, 0);
    if (!below) return smoother.sweep(exec, b, x, {.direction = riffle::Sweep::symmetric, .sweeps = 10});
    smoother.sweep(exec, b, x, {.direction = riffle::Sweep::forward});
    find_residual(exec, b, x, residual);
    below->times_r.run(exec, residual, below->b);
    below->level.v_cycle(exec, below->b, below->x);
    below->times_p.run(exec, below->x, x, {.beta = 1});
    smoother.sweep(exec, b, x, {.direction = riffle::Sweep::backward});
  }
};

template <class Exec>
struct Level<Exec>::Below {
  Coarsening<Exec> matrices;
  Product times_r;
  Product times_p;
  Level level;
  Array<Exec> b;
  Array<Exec> x;

  Below(const Exec& exec, const Matrix<Exec>& a)
      : matrices(exec, a),
        times_r(riffle::spmv_plan(exec, matrices.r.matrix)),
        times_p(riffle::spmv_plan(exec, matrices.p.matrix)),
        level(exec, matrices.coarse.matrix),
        b(uninitialised<Exec>("coarse b", matrices.r.matrix.rows())),
        x(uninitialised<Exec>("coarse x", matrices.r.matrix.rows())) {}
};

// Improves x until a x = b, and returns the relative residual after each iteration.
template <class Exec>
std::vector<double> conjugate_gradients(const Exec& exec, Level<Exec>& level, const Array<Exec>& b,
                                        const Array<Exec>& x) {
  const auto r = uninitialised<Exec>("r", b.size());
  const auto z = uninitialised<Exec>("z", b.size());
  const auto direction = uninitialised<Exec>("direction", b.size());
  const double b_norm = riffle::norm2(exec, b);
  level.find_residual(exec, b, x, r);

  std::vector<double> history;
  double last_rz = 0;
  do {
    if (history.size() == most_iterations) throw std::runtime_error("the solver did not converge");
    level.v_cycle(exec, r, z);
    const double rz = riffle::dot(exec, r, z);
    riffle::axpby(exec, 1, z, history.empty() ? 0 : rz / last_rz, direction);
    last_rz = rz;
    level.times_a.run(exec, direction, z);
    const double alpha = rz / riffle::dot(exec, direction, z);
    riffle::axpby(exec, alpha, direction, 1, x);
    riffle::axpby(exec, -alpha, z, 1, r);
    history.push_back(riffle::norm2(exec, r) / b_norm);
  } while (!(history.back() < tolerance));
  return history;
}
