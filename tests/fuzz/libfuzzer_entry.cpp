// Hands libFuzzer's inputs to the harness that RIFFLE_HARNESS names.
#include "choices.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  riffle::fuzz::RIFFLE_HARNESS(riffle::fuzz::Choices({data, size}));
  return 0;
}
