// ColPack's largest-first order as a contender for distance-2 and column coloring. It is sequential, so
// what counts is its number of colors. Its time includes building its own graph.
#include <ColPack/ColPackHeaders.h>

#include "compare/contender.hpp"

namespace riffle::peers {
namespace {

using compare::Kernel;

class ColpackTrial : public compare::Trial {
 public:
  /// ColPack takes a pointer to each row, which starts with its length.
  explicit ColpackTrial(const compare::Problem& problem) : problem_(problem) {
    const int* offsets = problem.a.offsets.as<int>();
    const int* columns = problem.a.indices.as<int>();
    storage_.reserve(problem.a.rows + problem.a.entries());
    for (std::int64_t row = 0; row < problem.a.rows; ++row) {
      rows_.push_back(&storage_.emplace_back(offsets[row + 1] - offsets[row]));
      storage_.insert(storage_.end(), columns + offsets[row], columns + offsets[row + 1]);
    }
  }

  void run() override {
    const int rows = static_cast<int>(problem_.a.rows);
    if (problem_.kernel == Kernel::color_distance2) {
      ColPack::GraphColoringInterface graph(SRC_MEM_ADOLC, rows_.data(), rows);
      graph.Coloring("LARGEST_FIRST", "DISTANCE_TWO");
      graph.GetVertexColors(colors_);
    } else {
      ColPack::BipartiteGraphPartialColoringInterface graph(SRC_MEM_ADOLC, rows_.data(), rows,
                                                            static_cast<int>(problem_.a.cols));
      graph.PartialDistanceTwoColoring("LARGEST_FIRST", "COLUMN_PARTIAL_DISTANCE_TWO");
      graph.GetRightVertexColors(colors_);
    }
  }
  compare::Result result() override { return {{}, compare::array_of(colors_.data(), colors_.size()), {}}; }

 private:
  compare::Problem problem_;
  std::vector<unsigned> storage_;
  std::vector<unsigned*> rows_;
  std::vector<int> colors_;
};

class ColpackPeer : public compare::Contender {
 public:
  [[nodiscard]] compare::Identity identity() const override {
    return {"colpack", "(it reports no version)", compare::Place::host, ""};
  }
  [[nodiscard]] std::vector<std::string> methods(const compare::Problem& problem) const override {
    if (problem.kernel != Kernel::color_distance2 && problem.kernel != Kernel::color_columns) return {};
    return {"LARGEST_FIRST"};
  }
  std::unique_ptr<compare::Trial> prepare(const compare::Problem& problem,
                                          std::string_view /*method*/) override {
    return std::make_unique<ColpackTrial>(problem);
  }
};

}  // namespace
}  // namespace riffle::peers

extern "C" void riffle_add_peers(riffle::compare::Contenders& contenders, int /*threads*/) {
  contenders.push_back(std::make_unique<riffle::peers::ColpackPeer>());
}
