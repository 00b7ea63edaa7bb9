#include "cli/cli.hpp"

int main(int argc, char** argv) { return riffle::cli::main(argc, argv); }
