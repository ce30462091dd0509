#include "app/render/interop.hpp"
//
#include <cuda_gl_interop.h>
#include <fmt/core.h>

#include <vector>

#include "kernels/cuda/status.hpp"

namespace heightstack {
namespace {

struct Unregister {
  void operator()(cudaGraphicsResource_t resource) const { cudaGraphicsUnregisterResource(resource); }
};

class Mapping {
 public:
  explicit Mapping(std::span<cudaGraphicsResource_t> resources) : resources_(resources) {
    checkCuda(cudaGraphicsMapResources(count(), resources_.data(), cudaStreamPerThread), "map buffers of OpenGL");
  }
  Mapping(const Mapping&) = delete;
  Mapping& operator=(const Mapping&) = delete;
  ~Mapping() { cudaGraphicsUnmapResources(count(), resources_.data(), cudaStreamPerThread); }

  std::vector<void*> pointers() const {
    std::vector<void*> pointers;
    for (cudaGraphicsResource_t resource : resources_) {
      void* pointer = nullptr;
      std::size_t bytes = 0;
      checkCuda(cudaGraphicsResourceGetMappedPointer(&pointer, &bytes, resource), "find a buffer of OpenGL");
      pointers.push_back(pointer);
    }
    return pointers;
  }

 private:
  int count() const { return static_cast<int>(resources_.size()); }

  std::span<cudaGraphicsResource_t> resources_;
};

class CudaSharedBuffers final : public SharedBuffers {
 public:
  explicit CudaSharedBuffers(std::span<const gl::Object> buffers) {
    for (const gl::Object& buffer : buffers) {
      cudaGraphicsResource_t resource = nullptr;
      // The write-discard flag would lose the rest of a buffer when only part of it is rebuilt.
      const cudaError_t status = cudaGraphicsGLRegisterBuffer(&resource, buffer.name(), cudaGraphicsRegisterFlagsNone);
      if (status != cudaSuccess) {
        cudaGetLastError();
        throw InteropUnavailable(fmt::format("CUDA cannot share buffers with OpenGL on {} ({})", gl::rendererName(),
                                             cudaGetErrorString(status)));
      }
      owners_.emplace_back(resource);
      resources_.push_back(resource);
    }
  }

  void whileMapped(const std::function<void(std::span<void* const>)>& use) override {
    const Mapping mapping(resources_);
    use(mapping.pointers());
  }

 private:
  std::vector<std::unique_ptr<cudaGraphicsResource, Unregister>> owners_;
  std::vector<cudaGraphicsResource_t> resources_;
};

}  // namespace

std::unique_ptr<SharedBuffers> shareWithCuda(std::span<const gl::Object> buffers) {
  return std::make_unique<CudaSharedBuffers>(buffers);
}

}  // namespace heightstack
