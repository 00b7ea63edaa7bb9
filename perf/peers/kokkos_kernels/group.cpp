// Grouping a matrix's columns for a Jacobian, and a graph's vertices into multigrid aggregates.
#include <KokkosGraph_Distance2Color.hpp>
#include <KokkosGraph_MIS2.hpp>

#include "common.hpp"

namespace riffle::peers::kk {
namespace {

template <class Space>
class ColorColumns : public compare::Trial {
 public:
  explicit ColorColumns(const Request& request) : a_(matrix<Space>(request.problem.a)) {}
  void run() override {
    handle_.create_distance2_graph_coloring_handle();
    KokkosGraph::Experimental::bipartite_color_columns(&handle_, a_.numRows(), a_.numCols(), a_.graph.row_map,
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
class Aggregate : public compare::Trial {
 public:
  explicit Aggregate(const Request& request) : a_(matrix<Space>(request.problem.a)) {}
  void run() override {
    int count = 0;
    labels_ = {};
    labels_ = KokkosGraph::graph_mis2_aggregate<Device<Space>>(a_.graph.row_map, a_.graph.entries, count);
  }
  compare::Result result() override { return {{}, array(labels_), {}}; }

 private:
  Matrix<Space> a_;
  typename Matrix<Space>::index_type labels_;
};

}  // namespace

TrialPointer color_columns(const Request& request) { return make_trial<ColorColumns>(request); }
TrialPointer aggregate(const Request& request) { return make_trial<Aggregate>(request); }

}  // namespace riffle::peers::kk
