// Term lists for a whole product, which a plan keeps if the budget allows. The rows are merged in batches,
// so that making the lists takes little more room than keeping them.
#pragma once

#include <vector>

#include "primitives/transfer.hpp"
#include "spgemm/count_products.hpp"
#include "spgemm/term_lists.hpp"

namespace riffle::detail {

/// The first row of a batch, with its first entry in A and its first product.
struct BatchStart {
  Count row;
  Count entry;
  Count product;
};

/// Cuts the rows near every `size`-th product. The last start is the end.
template <class Device, class Offset, class Index>
std::vector<BatchStart> cut_batches(const Device& device, const PatternRef<Offset, Index>& a,
                                    const ProductCounts& products, Count size) {
  const Buffer<BatchStart> buffer(device, divide_up(products.total, size) + 1);
  BatchStart* starts = buffer.data();
  const Count* before = products.before.data();
  for_each(
      device, "riffle::spgemm::cut_batches", buffer.size(), RIFFLE_LAMBDA(Count batch) {
        const Count row = row_of_product(a, before, batch * size);
        starts[batch] = {row, a.row_begin(row), before[a.row_begin(row)]};
      });
  return read_all(device, starts, buffer.size());
}

/// For a product with `results` entries. Empty if the lists would not pay, or not fit the budget. Waits.
template <class Device, class Offset, class Index>
TermLists plan_terms(const Device& device, const Factors<Offset, Index>& factors, Count results,
                     Budget budget) {
  using Runs = ProductRuns<Device, Offset, Index>;
  constexpr Count most_batches = 1024;
  if (factors.a.nnz * Count{sizeof(Count)} >= budget.left()) return {};
  ProductCounts products = count_products(device, factors);
  if (products.total == 0 || products.total > most_terms) return {};
  if (!SpgemmTuning<Device>::terms_pay(products.total, factors.a, results)) return {};
  if (!budget.grants(products.total * Count{sizeof(Term)} + products.total / 16)) return {};
  // Half of what is left is for the runs, and for the row that runs over the end of a batch.
  const Count batch_size =
      smaller<Count>(budget.left() / 2 / Runs::bytes_per_product, SpgemmTuning<Device>::term_batch);
  if (batch_size * most_batches < products.total) return {};
  const std::vector<BatchStart> starts = cut_batches(device, factors.a, products, batch_size);
  products.before = {};

  std::vector<RowChoice> batches;
  for (std::size_t next = 1; next < starts.size(); ++next) {
    const BatchStart& from = starts[next - 1];
    const BatchStart& to = starts[next];
    batches.push_back({from.row, to.row, nullptr, to.row - from.row, to.entry - from.entry});
    Budget room = budget;
    if (!Runs::fit(factors, batches.back(), room)) return {};
    if (!room.grants((to.product - from.product) * Runs::bytes_per_product)) return {};
  }
  TermLists lists = term_lists_for(device, products.total);
  for (std::size_t batch = 0; batch < batches.size(); ++batch) {
    if (batches[batch].rows == 0) continue;
    const Runs runs(device, factors, batches[batch]);
    runs.write_terms(runs.merge(), lists.terms.data() + starts[batch].product);
  }
  count_entries(device, lists, nullptr);
  return lists;
}

}  // namespace riffle::detail
