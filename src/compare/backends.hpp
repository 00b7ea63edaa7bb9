// Riffle's own backends as contenders. Only backends.cpp, and the headers in backends/, include Kokkos.
#pragma once

#include "compare/session.hpp"

namespace riffle::compare {

/// Given the number of threads in use, once Kokkos runs.
using PeerLoader = std::function<Contenders(int threads)>;

/// Starts Kokkos and runs a session on the standard streams with every backend of this build, and the peers.
int run_on_backends(const Options& options, const PeerLoader& load_peers, Steward& steward);

}  // namespace riffle::compare
