#include "kernels/backend.hpp"

namespace heightstack {

Backend& cudaBackend() { throw CudaUnavailable("this program was built without the CUDA Toolkit"); }

}  // namespace heightstack
