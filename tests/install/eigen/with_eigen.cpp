// Products of Eigen's matrices by Riffle, against Eigen's own. Small integers keep both exact.
#include <cstdio>
#include <riffle/eigen.hpp>
#include <riffle/spgemm.hpp>
#include <riffle/spmv.hpp>

#define CHECK(condition) \
  if (!(condition)) return std::printf("line %d failed\n", __LINE__), 1

using ByRows = Eigen::SparseMatrix<double, Eigen::RowMajor>;
using Host = Kokkos::DefaultHostExecutionSpace;

template <class Matrix>
constexpr bool is_accepted = requires { riffle::from_eigen(Host(), std::declval<Matrix>()); };
static_assert(is_accepted<ByRows&> && !is_accepted<ByRows>);

template <class Call>
bool is_refused(const Call& call) {
  try {
    call();
  } catch (const std::invalid_argument&) {
    return true;
  }
  return false;
}

int main() {
  const Kokkos::ScopeGuard kokkos;
  const Host exec;
  ByRows a(40, 30);
  for (int entry = 0; entry < 200; ++entry) a.coeffRef(entry * 7 % 38, entry * entry % 30) += entry % 5 + 1;
  CHECK(is_refused([&] { riffle::from_eigen(exec, a); }));
  a.makeCompressed();
  CHECK(is_refused([&] { riffle::from_eigen(exec, a.middleRows(5, 5)); }));

  const auto wrapped = riffle::from_eigen(exec, a);
  CHECK(wrapped.values().data() == a.valuePtr() && wrapped.columns().data() == a.innerIndexPtr());
  const auto gram = riffle::spgemm(exec, wrapped, wrapped, {.op_a = riffle::Op::transpose});
  const auto mapped = riffle::to_eigen(gram);
  const ByRows expected = a.transpose() * a;
  CHECK(mapped.valuePtr() == gram.values().data() && mapped.nonZeros() == expected.nonZeros());
  CHECK(Eigen::MatrixXd(mapped) == Eigen::MatrixXd(expected));
  CHECK(riffle::from_eigen(exec, mapped).nnz() == gram.nnz());

  // New values show through, and a matrix by columns is its transpose by rows.
  a *= 2;
  const Eigen::SparseMatrix<double> by_columns = a;
  const Eigen::VectorXd x = Eigen::VectorXd::LinSpaced(30, 1, 30);
  Eigen::VectorXd y(40);
  riffle::spmv(exec, wrapped, x.data(), y.data());
  CHECK(y == a * x);
  y.setZero();
  riffle::spmv(exec, riffle::from_eigen(exec, by_columns.transpose()), x.data(), y.data(),
               {.op = riffle::Op::transpose});
  CHECK(y == a * x);

  const ByRows empty(3, 0);
  CHECK(riffle::from_eigen(exec, empty).rows() == 3);
  const int offsets[] = {0, 2};
  const int columns[] = {1, 0};
  const auto unsorted = riffle::csr_matrix(exec, 1, 2, 2, offsets, columns, x.data());
  CHECK(is_refused([&] { riffle::to_eigen(unsorted); }));
}
