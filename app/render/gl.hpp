// Owners of OpenGL objects. They need the context in which they were made to be current.
#pragma once

#include <glad/gl.h>

#include <cstddef>
#include <stdexcept>
#include <string>
#include <string_view>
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

/// What draws, such as "llvmpipe (LLVM 15.0.6, 256 bits)".
std::string rendererName();
bool isSoftware();

/// Throws OutOfMemory or std::runtime_error if a call has failed. `action` completes "OpenGL could not ...".
void check(std::string_view action);

Object makeBuffer(std::size_t bytes, GLenum usage);
Object makeVertexArray();
Object makeProgram(std::string_view vertexShader, std::string_view fragmentShader);

/// Colour, and with `samples` above zero, depth.
class Framebuffer {
 public:
  Framebuffer() = default;
  Framebuffer(Size size, int samples);

  GLuint name() const { return framebuffer_.name(); }
  Size size() const { return size_; }

 private:
  Size size_;
  Object colour_;
  Object depth_;
  Object framebuffer_;
};

}  // namespace gl
}  // namespace heightstack
