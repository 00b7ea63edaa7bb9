// Memory and launches for the CPU kernels, in place of those that Kokkos gives the library.
#include <memory>
#include <new>
#include <riffle/backends/host/device.hpp>

namespace riffle::detail {
namespace {

/// The pool keeps the blocks of different factories apart.
enum class Use { workspace, counters };

template <Use>
class HeapBlock final : public PoolBlock {
 public:
  static std::unique_ptr<PoolBlock> make(std::size_t bytes) { return std::make_unique<HeapBlock>(bytes); }

  explicit HeapBlock(std::size_t bytes) : data_(::operator new(bytes, alignment)) {}
  ~HeapBlock() override { ::operator delete(data_, alignment); }

  [[nodiscard]] void* data() const override { return data_; }
  [[nodiscard]] bool shared() const override { return false; }

 private:
  static constexpr std::align_val_t alignment{64};
  void* data_;
};

void run_in_turn(const void* /*executor*/, const char* /*label*/, int workers, HostDevice::Job job,
                 void* context) {
  for (int worker = 0; worker < workers; ++worker) job(context, worker);
}

}  // namespace

QueuePool host_memory() {
  static MemoryPool pool;
  return {&pool, &HeapBlock<Use::workspace>::make, &HeapBlock<Use::counters>::make, 0};
}

namespace petsc {
HostDevice device() { return {nullptr, &run_in_turn, 1}; }
}  // namespace petsc

}  // namespace riffle::detail
