#include "app/render/gl.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "kernels/backend.hpp"

namespace heightstack::gl {
namespace {

Object makeShader(GLenum stage, std::string_view source) {
  Object shader(glCreateShader(stage), [](GLuint name) { glDeleteShader(name); });
  const std::string whole = "#version 450 core\n" + std::string(source);
  const GLchar* text = whole.c_str();
  glShaderSource(shader.name(), 1, &text, nullptr);
  glCompileShader(shader.name());
  GLint compiled = 0;
  glGetShaderiv(shader.name(), GL_COMPILE_STATUS, &compiled);
  if (compiled != 0) return shader;
  std::array<GLchar, 2048> log{};
  glGetShaderInfoLog(shader.name(), log.size(), nullptr, log.data());
  throw GlUnavailable(fmt::format("{} could not compile a shader: {}", rendererName(), log.data()));
}

Object link(std::initializer_list<Object> shaders) {
  Object program(glCreateProgram(), [](GLuint name) { glDeleteProgram(name); });
  for (const Object& shader : shaders) glAttachShader(program.name(), shader.name());
  glLinkProgram(program.name());
  GLint linked = 0;
  glGetProgramiv(program.name(), GL_LINK_STATUS, &linked);
  if (linked != 0) return program;
  std::array<GLchar, 2048> log{};
  glGetProgramInfoLog(program.name(), log.size(), nullptr, log.data());
  throw GlUnavailable(fmt::format("{} could not link the shaders: {}", rendererName(), log.data()));
}

Object createBuffer() {
  GLuint name = 0;
  glCreateBuffers(1, &name);
  return {name, [](GLuint buffer) { glDeleteBuffers(1, &buffer); }};
}

Object createTexture(GLenum target) {
  GLuint name = 0;
  glCreateTextures(target, 1, &name);
  return {name, [](GLuint texture) { glDeleteTextures(1, &texture); }};
}

void checkTexture(Size size) { check(fmt::format("make a texture of {} x {}", size.width, size.height)); }

}  // namespace

void load(GLADloadfunc findFunction) {
  if (gladLoadGL(findFunction) < GLAD_MAKE_VERSION(4, 5)) throw GlUnavailable("the graphics driver lacks OpenGL 4.5");
}

std::string rendererName() { return reinterpret_cast<const char*>(glGetString(GL_RENDERER)); }

void check(std::string_view action) {
  const GLenum error = glGetError();
  if (error == GL_NO_ERROR) return;
  if (error == GL_OUT_OF_MEMORY) throw OutOfMemory(fmt::format("OpenGL could not {}: out of memory", action));
  throw std::runtime_error(fmt::format("OpenGL could not {}: error {:#x}", action, error));
}

int limit(GLenum name) {
  GLint value = 0;
  glGetIntegerv(name, &value);
  return value;
}

Object makeBuffer(std::size_t bytes, GLenum usage) {
  Object buffer = createBuffer();
  glNamedBufferData(buffer.name(), static_cast<GLsizeiptr>(bytes), nullptr, usage);
  check("allocate " + describeBytes(bytes));
  return buffer;
}

void downloadBytes(GLuint buffer, std::size_t offset, std::span<std::byte> target) {
  // The bytes pass through a staging buffer, since a driver may move a buffer that is read into host memory.
  const auto bytes = static_cast<GLsizeiptr>(target.size());
  const Object copy = makeBuffer(target.size(), GL_STREAM_READ);
  glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
  glCopyNamedBufferSubData(buffer, copy.name(), static_cast<GLintptr>(offset), 0, bytes);
  glGetNamedBufferSubData(copy.name(), 0, bytes, target.data());
}

ReadbackBuffer::ReadbackBuffer(std::span<const std::byte> contents) : buffer_(createBuffer()) {
  constexpr GLbitfield access = GL_MAP_READ_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
  const auto size = static_cast<GLsizeiptr>(contents.size());
  glNamedBufferStorage(name(), size, contents.data(), access | GL_CLIENT_STORAGE_BIT);
  mapped_ = static_cast<const std::byte*>(glMapNamedBufferRange(name(), 0, size, access));
  check("allocate " + describeBytes(contents.size()));
}

void ReadbackBuffer::fenceWrites() {
  glMemoryBarrier(GL_CLIENT_MAPPED_BUFFER_BARRIER_BIT);
  fence_.reset(glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0));
}

void ReadbackBuffer::read(std::size_t offset, std::span<std::byte> target) const {
  constexpr GLuint64 nanosecondsPerWait = 1'000'000'000;
  // The commands after the fence are sent too, so that the GPU has work while the caller uses the result.
  glFlush();
  while (glClientWaitSync(fence_.get(), 0, nanosecondsPerWait) == GL_TIMEOUT_EXPIRED) continue;
  check("read a buffer back");
  std::copy_n(mapped_ + offset, target.size(), target.data());
}

Object makeVertexArray() {
  GLuint name = 0;
  glCreateVertexArrays(1, &name);
  return {name, [](GLuint array) { glDeleteVertexArrays(1, &array); }};
}

Object makeTexture(Size size, GLenum format, int levels) {
  Object texture = createTexture(GL_TEXTURE_2D);
  glTextureStorage2D(texture.name(), levels, format, size.width, size.height);
  // An integer texture cannot be filtered, and is incomplete unless its filters take the nearest texel.
  const bool isInteger = format == GL_R32I || format == GL_R32UI;
  const GLint filter = isInteger ? GL_NEAREST : GL_LINEAR;
  const GLint mipmapFilter = isInteger ? GL_NEAREST_MIPMAP_NEAREST : GL_LINEAR_MIPMAP_LINEAR;
  glTextureParameteri(texture.name(), GL_TEXTURE_MAG_FILTER, filter);
  glTextureParameteri(texture.name(), GL_TEXTURE_MIN_FILTER, levels > 1 ? mipmapFilter : filter);
  glTextureParameteri(texture.name(), GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
  glTextureParameteri(texture.name(), GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
  checkTexture(size);
  return texture;
}

Object makeMultisampledTexture(Size size, GLenum format, int samples) {
  Object texture = createTexture(GL_TEXTURE_2D_MULTISAMPLE);
  glTextureStorage2DMultisample(texture.name(), samples, format, size.width, size.height, GL_TRUE);
  checkTexture(size);
  return texture;
}

Object makeFramebuffer(const Object& colour, const Object& depth) {
  GLuint name = 0;
  glCreateFramebuffers(1, &name);
  Object framebuffer(name, [](GLuint owned) { glDeleteFramebuffers(1, &owned); });
  glNamedFramebufferTexture(name, GL_COLOR_ATTACHMENT0, colour.name(), 0);
  glNamedFramebufferTexture(name, GL_DEPTH_ATTACHMENT, depth.name(), 0);
  if (glCheckNamedFramebufferStatus(name, GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
    throw GlUnavailable(rendererName() + " cannot draw into a texture");
  }
  return framebuffer;
}

Object makeProgram(std::string_view vertexShader, std::string_view fragmentShader) {
  return link({makeShader(GL_VERTEX_SHADER, vertexShader), makeShader(GL_FRAGMENT_SHADER, fragmentShader)});
}

Object makeComputeProgram(std::string_view shader) { return link({makeShader(GL_COMPUTE_SHADER, shader)}); }

void dispatch(Size items, Size group) {
  glDispatchCompute(divideUp(items.width, group.width), divideUp(items.height, group.height), 1);
}

}  // namespace heightstack::gl
