#include "kernels/backend.hpp"

namespace heightstack {

constexpr const char* reason = "this program was built without the CUDA Toolkit";

Backend& cudaBackend() { throw CudaUnavailable(reason); }

std::unique_ptr<Backend> cudaBackendOn(CUstream_st* /*stream*/) { throw CudaUnavailable(reason); }

}  // namespace heightstack
