#include "app/render/interop.hpp"

namespace heightstack {

std::unique_ptr<SharedBuffers> shareWithCuda(std::span<const gl::Object> /*buffers*/) {
  throw InteropUnavailable("this program was built without the CUDA Toolkit");
}

}  // namespace heightstack
