riffle_add_kernels(instantiate.cpp)
target_sources(riffle_host PRIVATE checks.cpp)
