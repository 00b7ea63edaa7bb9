// What each command other than compare and diff does: read, compute, write.
#pragma once

#include <string>

#include "cli/operations.hpp"

namespace riffle::cli {

struct Arguments {
  std::string first;
  std::string second;
  std::string output;
  std::string backend;  ///< Empty for the build's default.
  int threads = 0;      ///< 0 for all.
  bool json = false;
  ColorOptions color;
};

void run_info(const Arguments& arguments);
void run_multiply(const Arguments& arguments);
void run_add(const Arguments& arguments);
void run_transpose(const Arguments& arguments);
void run_spmv(const Arguments& arguments);
void run_color(const Arguments& arguments);

}  // namespace riffle::cli
