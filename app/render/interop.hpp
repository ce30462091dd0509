// CUDA-GL interop: GL buffers that a kernel writes straight into.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <stdexcept>

#include "app/render/gl.hpp"

namespace heightstack {

class InteropUnavailable : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// GL buffers that are registered with CUDA. The buffers must outlive this object.
class SharedBuffers {
 public:
  SharedBuffers() = default;
  SharedBuffers(const SharedBuffers&) = delete;
  SharedBuffers& operator=(const SharedBuffers&) = delete;
  virtual ~SharedBuffers() = default;

  /// Maps the buffers for CUDA while `use` runs. The pointers are valid only during that call.
  virtual void whileMapped(const std::function<void(std::span<void* const>)>& use) = 0;
};

/// Throws InteropUnavailable with the reason.
std::unique_ptr<SharedBuffers> shareWithCuda(std::span<const gl::Object> buffers);

}  // namespace heightstack
