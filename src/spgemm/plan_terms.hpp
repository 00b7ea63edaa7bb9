// Term lists for a whole product, which a plan keeps if the budget allows. The rows are merged in batches,
// so that making the lists takes little more room than keeping them.
#pragma once

#include <algorithm>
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

/// Rows whose terms are merged together.
struct TermBatch {
  RowChoice rows;
  Count products;
};

/// Takes room for the lists from the budget. Returns the products to a batch, or 0 if they do not fit.
template <class Device, class Offset, class Index>
Count grant_term_lists(Count products, Budget& budget) {
  constexpr Count most_batches = 1024;
  if (products > most_terms || !budget.grants(products * Count{sizeof(Term)} + products / 16)) return 0;
  // Half of what is left is for the runs, and for the row that runs over the end of a batch.
  const Count size = smaller<Count>(budget.left() / 2 / ProductRuns<Device, Offset, Index>::bytes_per_product,
                                    SpgemmTuning<Device>::term_batch);
  return size * most_batches < products ? 0 : size;
}

template <class Device, class Offset, class Index>
bool batches_fit(const Factors<Offset, Index>& factors, const std::vector<TermBatch>& batches,
                 const Budget& budget) {
  using Runs = ProductRuns<Device, Offset, Index>;
  return std::ranges::all_of(batches, [&](const TermBatch& batch) {
    Budget room = budget;
    return Runs::fit(factors, batch.rows, room) && room.grants(batch.products * Runs::bytes_per_product);
  });
}

/// Leaves their entries to be counted.
template <class Device, class Offset, class Index>
TermLists merge_terms(const Device& device, const Factors<Offset, Index>& factors,
                      const std::vector<TermBatch>& batches) {
  Count products = 0;
  for (const TermBatch& batch : batches) products += batch.products;
  TermLists lists = term_lists_for(device, products);
  Term* next = lists.terms.data();
  for (const TermBatch& batch : batches) {
    if (batch.products == 0) continue;
    const ProductRuns<Device, Offset, Index> runs(device, factors, batch.rows);
    runs.write_terms(runs.merge(), next);
    next += batch.products;
  }
  return lists;
}

template <class Device, class Offset, class Index>
TermLists list_terms(const Device& device, const Factors<Offset, Index>& factors,
                     const std::vector<TermBatch>& batches) {
  TermLists lists = merge_terms(device, factors, batches);
  count_entries(device, lists, nullptr);
  return lists;
}

/// For a product with `results` entries. Empty if the lists would not pay, or not fit the budget. Waits.
template <class Device, class Offset, class Index>
TermLists plan_terms(const Device& device, const Factors<Offset, Index>& factors, Count results,
                     Budget budget) {
  if (factors.a.nnz * Count{sizeof(Count)} >= budget.left()) return {};
  ProductCounts products = count_products(device, factors);
  if (products.total == 0 || !SpgemmTuning<Device>::terms_pay(products.total, factors.a, results)) return {};
  const Count batch_size = grant_term_lists<Device, Offset, Index>(products.total, budget);
  if (batch_size == 0) return {};
  const std::vector<BatchStart> starts = cut_batches(device, factors.a, products, batch_size);
  products.before = {};

  std::vector<TermBatch> batches;
  for (std::size_t next = 1; next < starts.size(); ++next) {
    const BatchStart& from = starts[next - 1];
    const BatchStart& to = starts[next];
    batches.push_back(
        {{from.row, to.row, nullptr, to.row - from.row, to.entry - from.entry}, to.product - from.product});
  }
  return batches_fit<Device>(factors, batches, budget) ? list_terms(device, factors, batches) : TermLists{};
}

}  // namespace riffle::detail
