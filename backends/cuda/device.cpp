#include <mutex>
#include <riffle/backends/cuda/device.hpp>
#include <riffle/backends/view_block.hpp>
#include <riffle/error.hpp>
#include <utility>

namespace riffle::detail {
namespace {

const FirstLaunch* first_launches = nullptr;

}  // namespace

FirstLaunch::FirstLaunch(void (*launch)(const CudaDevice&)) noexcept
    : launch_(launch), next_(std::exchange(first_launches, this)) {}

void FirstLaunch::make_all(const CudaDevice& device) {
  static std::once_flag made;
  std::call_once(made, [&] {
    for (const FirstLaunch* each = first_launches; each != nullptr; each = each->next_) each->launch_(device);
  });
}

void check_cuda(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(message("riffle: CUDA: ", cudaGetErrorString(status)));
}

bool CudaDevice::is_capturing() const {
  cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
  check_cuda(cudaStreamIsCapturing(exec_->cuda_stream(), &status));
  return status != cudaStreamCaptureStatusNone;
}

QueuePool CudaDevice::memory() const {
  // The graph would go on using the memory after the call had given it back.
  if (is_capturing())
    refuse(
        "riffle: this call takes memory from the pool, so a graph can capture only a plan's run in its "
        "place");
  // The pool's Views live on the device that Kokkos was initialised with.
  if (exec_->cuda_device() != Kokkos::device_id()) {
    refuse("riffle: the instance is on device ", exec_->cuda_device(), " but Kokkos is on ",
           Kokkos::device_id());
  }
  // A stream's address can come back for another stream; its id cannot.
  unsigned long long stream_id = 0;
  check_cuda(cudaStreamGetId(exec_->cuda_stream(), &stream_id));
  FirstLaunch::make_all(*this);
  return queue_pool<Kokkos::CudaSpace>(stream_id);
}

MemoryPool::Lease CudaDevice::lease(std::size_t bytes) const {
  const QueuePool from = memory();
  return from.pool->lease(from.workspace_factory, from.queue, bytes);
}

void CudaDevice::read_bytes(void* to, const void* from, std::size_t bytes) const {
  check_cuda(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, exec_->cuda_stream()));
  check_cuda(cudaStreamSynchronize(exec_->cuda_stream()));
}

// CUDA stages a copy from pageable memory before it returns.
void CudaDevice::write_bytes(void* to, const void* from, std::size_t bytes) const {
  check_cuda(cudaMemcpyAsync(to, from, bytes, cudaMemcpyHostToDevice, exec_->cuda_stream()));
}

void CudaDevice::set_bytes(void* to, unsigned char byte, std::size_t bytes) const {
  if (bytes > 0) check_cuda(cudaMemsetAsync(to, byte, bytes, exec_->cuda_stream()));
}

}  // namespace riffle::detail
