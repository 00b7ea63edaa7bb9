#pragma once

#include <functional>

#include "support/support.hpp"

namespace riffle::test {

template <class Exec>
void through_graph(const Exec& /*exec*/, const std::function<void()>& work) {
  work();
}

#if defined(KOKKOS_ENABLE_CUDA)
/// Records the work in a graph and runs that. CUDA refuses to record an allocation, a fence or a read-back.
inline void through_graph(const Kokkos::Cuda& exec, const std::function<void()>& work) {
  using detail::check_cuda;
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t replay = nullptr;
  check_cuda(cudaStreamBeginCapture(exec.cuda_stream(), cudaStreamCaptureModeGlobal));
  CHECK_NOTHROW(work());
  check_cuda(cudaStreamEndCapture(exec.cuda_stream(), &graph));
  check_cuda(cudaGraphInstantiateWithFlags(&replay, graph, 0));
  check_cuda(cudaGraphLaunch(replay, exec.cuda_stream()));
  exec.fence();
  check_cuda(cudaGraphExecDestroy(replay));
  check_cuda(cudaGraphDestroy(graph));
}
#endif

}  // namespace riffle::test
