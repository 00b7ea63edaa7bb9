// Top row dots on a CPU: a peer's unsorted product for each batch, then one pass that selects.
#pragma once

#include <algorithm>

#include "batches.hpp"

namespace riffle::peers {

class HostTop : public compare::Trial {
 public:
  explicit HostTop(const compare::Problem& problem)
      : problem_(problem),
        batches_(cut_into_batches(problem.a.offsets.as<int>(), problem.segment_runs.as<int>(),
                                  problem.segment_runs.size - 1)),
        best_(problem.y.size) {}

  void run() final {
    for (const Batch& batch : batches_) {
      const compare::Result product = multiply(batch.rows_of(problem_.a, batch.offsets.data()));
      if (product.indices.element == compare::Element::int64) {
        select<std::int64_t>(product, batch.first_row);
      } else {
        select<int>(product, batch.first_row);
      }
    }
  }
  compare::Result result() final { return {{}, compare::array_of(best_.data(), best_.size()), problem_.y}; }

 private:
  /// These rows times the problem's b, valid until the next call. Its rows may be in any order.
  virtual compare::Result multiply(const compare::Csr& rows) = 0;

  template <class Index>
  void select(const compare::Result& product, std::int64_t first_row) {
    const int count = problem_.columns;
    const Index* offsets = product.offsets.as<Index>();
#pragma omp parallel for schedule(guided)
    for (std::int64_t row = 0; row < product.offsets.size - 1; ++row) {
      std::int64_t* best = best_.data() + (first_row + row) * count;
      double* scores = problem_.y.as<double>() + (first_row + row) * count;
      std::fill_n(best, count, -1);
      std::fill_n(scores, count, 0.0);
      int filled = 0;
      for (Index entry = offsets[row]; entry < offsets[row + 1]; ++entry) {
        const double score = product.values.as<double>()[entry];
        if (filled == count && score <= scores[count - 1]) continue;
        int place = filled < count ? filled++ : count - 1;
        for (; place > 0 && scores[place - 1] < score; --place) {
          scores[place] = scores[place - 1];
          best[place] = best[place - 1];
        }
        scores[place] = score;
        best[place] = product.indices.as<Index>()[entry];
      }
    }
  }

  compare::Problem problem_;
  std::vector<Batch> batches_;
  std::vector<std::int64_t> best_;
};

}  // namespace riffle::peers
