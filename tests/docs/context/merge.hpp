#pragma once

#include "common.hpp"

namespace manual::merge_page {

extern const Indices segment_offsets, run_offsets, entry_offsets, offsets_out, keys, keys_out;
extern const Values values_out;
extern const std::plus<double> combine;

}  // namespace manual::merge_page
