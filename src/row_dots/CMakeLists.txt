riffle_add_kernels(instantiate.cpp)
