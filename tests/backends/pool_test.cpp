#include <riffle/detail/buffer.hpp>
#include <riffle/memory.hpp>

#include "support/support.hpp"

namespace riffle::test {

TEST_CASE("pool: a block is reused only after its last View is gone", "[backends]") {
  for_each_backend([](const auto& exec) {
    release_memory(exec);
    auto view = detail::pooled_view<double>(exec, 1000);
    const double* first = view.data();
    auto part = Kokkos::subview(view, Kokkos::make_pair(10, 20));
    view = {};
    const auto other = detail::pooled_view<double>(exec, 1000);
    CHECK(other.data() != first);
    part = {};
    CHECK(detail::pooled_view<double>(exec, 990).data() == first);
  });
}

TEST_CASE("pool: releasing frees idle memory and leaves results whole", "[backends]") {
  for_each_backend([](const auto& exec) {
    const std::vector<int> items{4, 5, 6};
    const auto view = detail::pooled_view<int>(exec, 3);
    detail::device_of(exec).write_bytes(view.data(), items.data(), sizeof(int) * items.size());
    {
      const detail::Buffer<char> workspace(detail::device_of(exec), 1 << 20);
      CHECK(memory_usage(exec).leased >= 1 << 20);
    }
    CHECK(memory_usage(exec).leased == 0);
    CHECK(memory_usage(exec).idle >= 1 << 20);
    release_memory(exec);
    CHECK(memory_usage(exec).idle == 0);
    CHECK(download(exec, view) == items);
  });
}

TEST_CASE("pool: ever-changing sizes do not pile up", "[backends]") {
  for_each_backend(Size::large, [](const auto& exec) {
    release_memory(exec);
    Count size = 1 << 20;
    for (; size < 400 << 20; size += size / 7)
      const detail::Buffer<char> workspace(detail::device_of(exec), size);
    CHECK(static_cast<Count>(memory_usage(exec).idle) < 3 * size);
    release_memory(exec);
  });
}

TEST_CASE("pool: an impossible allocation throws, and the next one works", "[backends]") {
  for_each_backend([](const auto& exec) {
    CHECK_THROWS_AS(detail::pooled_view<double>(exec, Count{1} << 60), OutOfMemory);
#if !defined(__SANITIZE_ADDRESS__)
    CHECK_THROWS_WITH(detail::pooled_view<char>(exec, Count{1} << 50),
                      "riffle: cannot allocate 1125899906842624 bytes");
#endif
    CHECK(download(exec, upload(exec, tridiagonal(3))).nnz() == 7);
  });
}

}  // namespace riffle::test
