// Owners of OpenGL objects. They need the context in which they were made to be current.
#pragma once

#include <glad/gl.h>

#include <cstddef>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include "kernels/geometry.hpp"

namespace heightstack {

class GlUnavailable : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

namespace gl {

class Object {
 public:
  Object() = default;
  Object(GLuint name, void (*destroy)(GLuint)) : name_(name), destroy_(destroy) {}
  Object(Object&& other) noexcept : name_(std::exchange(other.name_, 0)), destroy_(other.destroy_) {}
  Object& operator=(Object&& other) noexcept {
    std::swap(name_, other.name_);
    std::swap(destroy_, other.destroy_);
    return *this;
  }
  ~Object() {
    if (name_ != 0) destroy_(name_);
  }

  GLuint name() const { return name_; }

 private:
  GLuint name_ = 0;
  void (*destroy_)(GLuint) = nullptr;
};

/// Loads the functions of the context that is current. Throws GlUnavailable.
void load(GLADloadfunc findFunction);

/// Returns the name of the GL renderer, such as "llvmpipe (LLVM 15.0.6, 256 bits)".
std::string rendererName();

/// Throws OutOfMemory or std::runtime_error if a call has failed. `action` completes "OpenGL could not ...".
void check(std::string_view action);

int limit(GLenum name);

Object makeBuffer(std::size_t bytes, GLenum usage);
/// Gives a buffer new contents of any size, without waiting for commands that use the old.
template <class Value>
void refill(const Object& buffer, std::span<const Value> values) {
  glNamedBufferData(buffer.name(), static_cast<GLsizeiptr>(values.size_bytes()), values.data(), GL_DYNAMIC_DRAW);
}

void downloadBytes(GLuint buffer, std::size_t offset, std::span<std::byte> target);
/// Reads values starting at index `first`. It waits for the commands that write them.
template <class Value>
void download(GLuint buffer, std::size_t first, std::span<Value> target) {
  downloadBytes(buffer, first * sizeof(Value), std::as_writable_bytes(target));
}

/// A buffer in host memory that shaders write. Reading it waits only for the commands that write it, so the GPU can
/// go on with later ones.
class ReadbackBuffer {
 public:
  ReadbackBuffer() = default;
  explicit ReadbackBuffer(std::span<const std::byte> contents);

  GLuint name() const { return buffer_.name(); }
  /// Call this after the commands that write the buffer.
  void fenceWrites();
  /// Waits for the last fence, and copies bytes from `offset` on.
  void read(std::size_t offset, std::span<std::byte> target) const;

 private:
  struct DeleteFence {
    void operator()(GLsync fence) const { glDeleteSync(fence); }
  };

  Object buffer_;
  const std::byte* mapped_ = nullptr;
  std::unique_ptr<std::remove_pointer_t<GLsync>, DeleteFence> fence_;
};

Object makeVertexArray();
/// Makes a texture that is clamped at its edges, and filtered linearly unless it holds integers.
Object makeTexture(Size size, GLenum format, int levels = 1);
Object makeMultisampledTexture(Size size, GLenum format, int samples);
Object makeFramebuffer(const Object& colour, const Object& depth = {});

/// Shader sources must have no #version line. Version 450 is added to them.
Object makeProgram(std::string_view vertexShader, std::string_view fragmentShader);
Object makeComputeProgram(std::string_view shader);
/// Runs the compute program in use over some items. `group` must be the local size that its shader declares.
void dispatch(Size items, Size group = {8, 8});

/// Returns an instance that all its users on this thread share, since compiling programs is slow.
template <class Programs>
std::shared_ptr<const Programs> shared() {
  static thread_local std::weak_ptr<const Programs> last;
  std::shared_ptr<const Programs> programs = last.lock();
  if (!programs) last = programs = std::make_shared<const Programs>();
  return programs;
}

}  // namespace gl
}  // namespace heightstack
