// The two trials that rest on sort_crs_matrix: transpose, which leaves rows unsorted, and merging.
#include <KokkosSparse_SortCrs.hpp>
#include <KokkosSparse_Utils.hpp>

#include "common.hpp"

namespace riffle::peers::kk {
namespace {

template <class Space>
class Transpose : public compare::Trial {
 public:
  explicit Transpose(const Request& request) : a_(matrix<Space>(request.problem.a)) {}
  void run() override {
    transposed_ = {};
    transposed_ = KokkosSparse::Impl::transpose_matrix(a_);
    KokkosSparse::sort_crs_matrix(transposed_);
  }
  compare::Result result() override { return result_of(transposed_); }

 private:
  Matrix<Space> a_;
  Matrix<Space> transposed_;
};

/// Sorts each segment as if it were a row. The sort is in place, and the copy it needs is not timed.
template <class Space>
class SortSegments : public compare::Trial {
 public:
  explicit SortSegments(const Request& request) : a_(matrix<Space>(request.problem.a)) {
    const auto segments = view<int, Space>(request.problem.segment_offsets);
    sorted_ = Matrix<Space>("segments", static_cast<int>(segments.size()) - 1, a_.numCols(), a_.nnz(),
                            Vector<double, Space>("values", a_.nnz()), segments,
                            Vector<int, Space>("keys", a_.nnz()));
  }
  void reset() override {
    Kokkos::deep_copy(sorted_.graph.entries, a_.graph.entries);
    Kokkos::deep_copy(sorted_.values, a_.values);
  }
  void run() override { KokkosSparse::sort_crs_matrix(sorted_); }
  compare::Result result() override { return {{}, array(sorted_.graph.entries), array(sorted_.values)}; }

 private:
  Matrix<Space> a_;
  Matrix<Space> sorted_;
};

}  // namespace

TrialPointer transpose(const Request& request) { return make_trial<Transpose>(request); }
TrialPointer sort_segments(const Request& request) { return make_trial<SortSegments>(request); }

}  // namespace riffle::peers::kk
