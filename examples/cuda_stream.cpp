// Riffle on the application's own CUDA stream and pointers, with a planned product captured in a graph.
#include <cuda_runtime.h>

#include <cstdio>
#include <cstdlib>
#include <riffle/spmv_plan.hpp>
#include <vector>

void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  std::fprintf(stderr, "%s\n", cudaGetErrorString(status));
  std::exit(EXIT_FAILURE);
}

template <class T>
T* upload(const std::vector<T>& host, cudaStream_t stream) {
  T* device = nullptr;
  check(cudaMallocAsync(&device, host.size() * sizeof(T), stream));
  check(cudaMemcpyAsync(device, host.data(), host.size() * sizeof(T), cudaMemcpyHostToDevice, stream));
  return device;
}

// Replays x = a (a x) five times for a = [1 1; 1 0], which walks ten steps along the Fibonacci numbers.
double fibonacci(cudaStream_t stream) {
  const Kokkos::Cuda exec(stream);
  int* offsets = upload<int>({0, 2, 3}, stream);
  int* columns = upload<int>({0, 1, 0}, stream);
  double* values = upload<double>({1, 1, 1}, stream);
  double* x = upload<double>({1, 0}, stream);
  double* y = upload<double>({0, 0}, stream);

  // Making a plan may wait and allocate, so it comes before the capture.
  auto plan = riffle::spmv_plan(exec, riffle::csr_matrix(exec, 2, 2, 3, offsets, columns, values));
  cudaGraph_t graph;
  cudaGraphExec_t replay;
  check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  plan.run(exec, x, y);
  plan.run(exec, y, x);
  check(cudaStreamEndCapture(stream, &graph));
  check(cudaGraphInstantiate(&replay, graph));
  for (int round = 0; round < 5; ++round) check(cudaGraphLaunch(replay, stream));

  double result = 0;
  check(cudaMemcpyAsync(&result, x, sizeof result, cudaMemcpyDeviceToHost, stream));
  check(cudaStreamSynchronize(stream));
  check(cudaGraphExecDestroy(replay));
  check(cudaGraphDestroy(graph));
  for (void* array : std::vector<void*>{offsets, columns, values, x, y}) check(cudaFreeAsync(array, stream));
  return result;
}

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  cudaStream_t stream;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  std::printf("F(11) = %g\n", fibonacci(stream));
  check(cudaStreamDestroy(stream));
  return EXIT_SUCCESS;
}
