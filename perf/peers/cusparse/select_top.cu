// The largest entries of each row of a matrix: a block for each row, in one pass over its values.
#include <cub/block/block_reduce.cuh>

#include "select_top.hpp"

namespace riffle::peers::cusparse {
namespace {

constexpr int threads = 1024;
using Best = cub::KeyValuePair<int, double>;  // an entry and its value

__global__ void __launch_bounds__(threads)
    select_rows(const int* offsets, const int* columns, const double* values, std::int64_t* best_columns,
                double* best_values) {
  // Each thread keeps its own best in registers, in descending order.
  Best own[top_count];
#pragma unroll
  for (Best& place : own) place = {-1, -INFINITY};
  const int end = offsets[blockIdx.x + 1];
#pragma unroll 4
  for (int entry = offsets[blockIdx.x] + threadIdx.x; entry < end; entry += threads) {
    Best next{entry, values[entry]};
    if (next.value <= own[top_count - 1].value) continue;
#pragma unroll
    for (Best& place : own) {
      if (next.value > place.value) {
        const Best displaced = place;
        place = next;
        next = displaced;
      }
    }
  }

  using Reduce = cub::BlockReduce<Best, threads>;
  __shared__ typename Reduce::TempStorage scratch;
  __shared__ int winner;
  for (int rank = 0; rank < top_count; ++rank) {
    const Best best = Reduce(scratch).Reduce(own[0], cub::ArgMax());
    if (threadIdx.x == 0) {
      winner = best.key;
      best_columns[blockIdx.x * top_count + rank] = best.key < 0 ? -1 : columns[best.key];
      best_values[blockIdx.x * top_count + rank] = best.key < 0 ? 0 : best.value;
    }
    __syncthreads();
    if (own[0].key == winner) {
#pragma unroll
      for (int i = 0; i + 1 < top_count; ++i) own[i] = own[i + 1];
      own[top_count - 1] = {-1, -INFINITY};
    }
    __syncthreads();
  }
}

}  // namespace

void select_top(const compare::Csr& a, std::int64_t* columns, double* values) {
  if (a.rows == 0) return;
  select_rows<<<static_cast<unsigned>(a.rows), threads>>>(a.offsets.as<int>(), a.indices.as<int>(),
                                                          a.values.as<double>(), columns, values);
}

}  // namespace riffle::peers::cusparse
