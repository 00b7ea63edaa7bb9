// Arrays in the memory of the backend under test, and checks that wait for it.
#pragma once

#include <riffle/riffle.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#ifdef HAS_CUDA
#include <cuda_runtime_api.h>
#endif

static riffle_backend backend;
static riffle_context* context;
static int failures;

static void check(int condition, int line) {
  if (condition) return;
  printf("line %d failed; the last error is \"%s\"\n", line, riffle_last_error());
  ++failures;
}

static size_t bytes_of(riffle_array array) {
  static const size_t sizes[] = {0, 4, 8, 4, 8, 8, 16};
  return (size_t)array.size * sizes[array.type];
}

static void copy(void* to, const void* from, size_t bytes) {
#ifdef HAS_CUDA
  if (backend == RIFFLE_CUDA) {
    check(riffle_synchronize(context) == RIFFLE_SUCCESS, __LINE__);
    check(cudaMemcpy(to, from, bytes, cudaMemcpyDefault) == cudaSuccess, __LINE__);
    check(cudaDeviceSynchronize() == cudaSuccess, __LINE__);
    return;
  }
#endif
  memcpy(to, from, bytes);
}

// A copy that lasts until the program ends.
static riffle_array upload(riffle_array array) {
  static _Alignas(16) char arena[1 << 16];
  static size_t used;
  void* place = arena + used;
  used += (bytes_of(array) + 15) / 16 * 16;
  if (used > sizeof arena) abort();
#ifdef HAS_CUDA
  if (backend == RIFFLE_CUDA && cudaMalloc(&place, bytes_of(array)) != cudaSuccess) abort();
#endif
  copy(place, array.data, bytes_of(array));
  return (riffle_array){place, array.size, array.type};
}

static int equal(riffle_array found, riffle_array expected) {
  char bytes[512];
  if (found.size != expected.size || found.type != expected.type || bytes_of(found) > sizeof bytes) return 0;
  copy(bytes, found.data, bytes_of(found));
  return memcmp(bytes, expected.data, bytes_of(found)) == 0;
}

static riffle_csr csr_of(const riffle_matrix* a) {
  riffle_csr csr = {0};
  check(riffle_matrix_csr(a, &csr) == RIFFLE_SUCCESS, __LINE__);
  return csr;
}

static riffle_dense by_rows(riffle_array array, int64_t cols) {
  return (riffle_dense){array.data, array.size / cols, cols, cols, 1, array.type};
}

static riffle_dense by_columns(riffle_array array, int64_t cols) {
  return (riffle_dense){array.data, array.size / cols, cols, 1, array.size / cols, array.type};
}

#define ON_HOST(type, ...) RIFFLE_ARRAY(((type[]){__VA_ARGS__}), sizeof((type[]){__VA_ARGS__}) / sizeof(type))
#define ARRAY(type, ...) upload(ON_HOST(type, __VA_ARGS__))
#define ZEROS(type, size) upload(RIFFLE_ARRAY((type[size]){0}, size))
#define CHECK(condition) check(condition, __LINE__)
#define OK(call) CHECK((call) == RIFFLE_SUCCESS)
#define HOLDS(array, type, ...) CHECK(equal(array, ON_HOST(type, __VA_ARGS__)))
#define FAILS(call, status, text) CHECK((call) == (status) && strstr(riffle_last_error(), text) != NULL)
#define REFUSED(call, text) FAILS(call, RIFFLE_INVALID_ARGUMENT, text)
