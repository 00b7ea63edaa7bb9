// The workspace that a product may take for speed. Whatever it refuses, the bits stay the same.
#pragma once

#include "spgemm/rows.hpp"

namespace riffle::detail {

class Budget {
 public:
  /// Lets small inputs have the workspace that makes them fast.
  static constexpr Count allowance = Count{128} << 20;

  template <class Offset, class Index>
  Budget(const Product<Offset, Index>& product, Count value_bytes) {
    const bool unbounded = product.options.method == SpgemmMethod::segmented_merge;
    left_ = product.options.workspace_bytes.value_or(
        unbounded ? largest<Count>
                  : bytes_of(product.a, value_bytes) + bytes_of(product.b, value_bytes) + allowance);
    follows_sizes_ = !unbounded && !product.options.workspace_bytes;
    if (left_ < 0) refuse(product.operation, ": workspace_bytes cannot be ", left_);
  }

  /// The default budget grows by the size of the result, once that is known.
  template <class Offset, class Index>
  void add_result(const PatternRef<Offset, Index>& c, Count value_bytes) {
    if (follows_sizes_) left_ += bytes_of(c, value_bytes);
  }

  /// Room for an early copy of part of the result, up to `bytes`. By default the result's own size pays for
  /// it, as no more than that is ever touched.
  [[nodiscard]] Count room_for_result(Count bytes) {
    const Count room = smaller(bytes, follows_sizes_ ? left_ : left_ / 2);
    if (!follows_sizes_) left_ -= room;
    return room;
  }

  [[nodiscard]] Count left() const { return left_; }
  /// For workspace that cannot be done without.
  void charge(Count bytes) { left_ = larger<Count>(0, left_ - bytes); }
  [[nodiscard]] bool grants(Count bytes) {
    if (bytes > left_) return false;
    left_ -= bytes;
    return true;
  }

 private:
  template <class Offset, class Index>
  static Count bytes_of(const PatternRef<Offset, Index>& matrix, Count value_bytes) {
    return matrix.rows * Count{sizeof(Offset)} + matrix.nnz * (Count{sizeof(Index)} + value_bytes);
  }

  Count left_;
  bool follows_sizes_;
};

}  // namespace riffle::detail
