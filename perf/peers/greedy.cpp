// One sequential greedy pass as a contender for coloring, in natural or largest-degree-first order.
#include <algorithm>
#include <numeric>

#include "compare/contender.hpp"

namespace riffle::peers {
namespace {

class GreedyPass : public compare::Trial {
 public:
  GreedyPass(const compare::Csr& graph, bool largest_first)
      : graph_(graph), largest_first_(largest_first), colors_(graph.rows) {}

  void run() override {
    const int* offsets = graph_.offsets.as<int>();
    const int* neighbours = graph_.indices.as<int>();
    const int count = static_cast<int>(graph_.rows);
    const std::vector<int> order = largest_first_ ? by_degree() : std::vector<int>();
    // Colors start at 1, so that an uncolored neighbour needs no branch.
    std::ranges::fill(colors_, 0);
    std::vector<int> barred_for(2, -1);
    for (int i = 0; i < count; ++i) {
      const int vertex = largest_first_ ? order[i] : i;
      for (int edge = offsets[vertex]; edge < offsets[vertex + 1]; ++edge) {
        barred_for[colors_[neighbours[edge]]] = vertex;
      }
      int color = 1;
      while (barred_for[color] == vertex) ++color;
      colors_[vertex] = color;
      if (color + 1 == std::ssize(barred_for)) barred_for.push_back(-1);
    }
  }
  compare::Result result() override { return {{}, compare::array_of(colors_.data(), colors_.size()), {}}; }

 private:
  [[nodiscard]] std::vector<int> by_degree() const {
    const int* offsets = graph_.offsets.as<int>();
    std::vector<int> order(graph_.rows);
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(),
                             [&](int vertex) { return offsets[vertex + 1] - offsets[vertex]; });
    return order;
  }

  compare::Csr graph_;
  bool largest_first_;
  std::vector<int> colors_;
};

class GreedyPeer : public compare::Contender {
 public:
  explicit GreedyPeer(bool largest_first) : largest_first_(largest_first) {}
  [[nodiscard]] compare::Identity identity() const override {
    return {largest_first_ ? "greedy-largest-first" : "greedy-natural", "sequential", compare::Place::host,
            ""};
  }
  [[nodiscard]] std::vector<std::string> methods(const compare::Problem& problem) const override {
    if (problem.kernel != compare::Kernel::color ||
        (problem.variant != "greedy" && problem.variant != "best"))
      return {};
    return {"first fit"};
  }
  std::unique_ptr<compare::Trial> prepare(const compare::Problem& problem,
                                          std::string_view /*method*/) override {
    return std::make_unique<GreedyPass>(problem.a, largest_first_);
  }

 private:
  bool largest_first_;
};

}  // namespace
}  // namespace riffle::peers

extern "C" void riffle_add_peers(riffle::compare::Contenders& contenders, int /*threads*/) {
  for (const bool largest_first : {false, true}) {
    contenders.push_back(std::make_unique<riffle::peers::GreedyPeer>(largest_first));
  }
}
