// Distance-1 and distance-2 coloring, and the Gauss-Seidel sweep that rests on the first.
#include <KokkosGraph_Distance1Color.hpp>
#include <KokkosGraph_Distance2Color.hpp>
#include <KokkosSparse_gauss_seidel.hpp>

#include "common.hpp"

namespace riffle::peers::kk {
namespace {

template <class Space>
class Color : public compare::Trial {
 public:
  explicit Color(const Request& request)
      : algorithm_(request.method == "EB" ? KokkosGraph::COLORING_EB : KokkosGraph::COLORING_VBBIT),
        a_(matrix<Space>(request.problem.a)) {}
  void run() override {
    handle_.create_graph_coloring_handle(algorithm_);
    KokkosGraph::Experimental::graph_color(&handle_, a_.numRows(), a_.numCols(), a_.graph.row_map,
                                           a_.graph.entries);
  }
  compare::Result result() override {
    return {{}, array(handle_.get_graph_coloring_handle()->get_vertex_colors()), {}};
  }

 private:
  KokkosGraph::ColoringAlgorithm algorithm_;
  Handle<Space> handle_;
  Matrix<Space> a_;
};

template <class Space>
class ColorDistance2 : public compare::Trial {
 public:
  explicit ColorDistance2(const Request& request) : a_(matrix<Space>(request.problem.a)) {}
  void run() override {
    handle_.create_distance2_graph_coloring_handle();
    KokkosGraph::Experimental::graph_color_distance2(&handle_, a_.numRows(), a_.graph.row_map,
                                                     a_.graph.entries);
  }
  compare::Result result() override {
    return {{}, array(handle_.get_distance2_graph_coloring_handle()->get_vertex_colors()), {}};
  }

 private:
  Handle<Space> handle_;
  Matrix<Space> a_;
};

template <class Space>
class GaussSeidel : public compare::Trial {
 public:
  explicit GaussSeidel(const Request& request)
      : a_(matrix<Space>(request.problem.a)),
        right_side_(view<double, Space>(request.problem.x)),
        solution_(view<double, Space>(request.problem.y)) {
    const int n = a_.numRows();
    handle_.create_gs_handle(KokkosSparse::GS_DEFAULT);
    KokkosSparse::gauss_seidel_symbolic(&handle_, n, n, a_.graph.row_map, a_.graph.entries, true);
    KokkosSparse::gauss_seidel_numeric(&handle_, n, n, a_.graph.row_map, a_.graph.entries, a_.values, true);
  }
  void reset() override { Kokkos::deep_copy(solution_, 0.0); }
  void run() override {
    const int n = a_.numRows();
    constexpr bool zero_solution_first = false;
    constexpr bool right_side_is_new = true;
    KokkosSparse::symmetric_gauss_seidel_apply(&handle_, n, n, a_.graph.row_map, a_.graph.entries, a_.values,
                                               solution_, right_side_, zero_solution_first, right_side_is_new,
                                               1.0, 1);
  }
  compare::Result result() override { return {{}, {}, array(solution_)}; }

 private:
  Handle<Space> handle_;
  Matrix<Space> a_;
  Vector<double, Space> right_side_;
  Vector<double, Space> solution_;
};

}  // namespace

TrialPointer color(const Request& request) { return make_trial<Color>(request); }
TrialPointer color_distance2(const Request& request) { return make_trial<ColorDistance2>(request); }
TrialPointer gauss_seidel(const Request& request) { return make_trial<GaussSeidel>(request); }

}  // namespace riffle::peers::kk
