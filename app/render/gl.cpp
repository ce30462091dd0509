#include "app/render/gl.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "kernels/backend.hpp"

namespace heightstack::gl {
namespace {

GLint limit(GLenum name) {
  GLint value = 0;
  glGetIntegerv(name, &value);
  return value;
}

Object makeShader(GLenum stage, std::string_view source) {
  Object shader(glCreateShader(stage), [](GLuint name) { glDeleteShader(name); });
  const GLchar* text = source.data();
  const auto length = static_cast<GLint>(source.size());
  glShaderSource(shader.name(), 1, &text, &length);
  glCompileShader(shader.name());
  GLint compiled = 0;
  glGetShaderiv(shader.name(), GL_COMPILE_STATUS, &compiled);
  if (compiled != 0) return shader;
  std::array<GLchar, 2048> log{};
  glGetShaderInfoLog(shader.name(), log.size(), nullptr, log.data());
  throw GlUnavailable(fmt::format("{} could not compile a shader: {}", rendererName(), log.data()));
}

Object makeRenderbuffer(Size size, int samples, GLenum format) {
  GLuint name = 0;
  glCreateRenderbuffers(1, &name);
  glNamedRenderbufferStorageMultisample(name, std::min(samples, limit(GL_MAX_SAMPLES)), format, size.width,
                                        size.height);
  return {name, [](GLuint buffer) { glDeleteRenderbuffers(1, &buffer); }};
}

}  // namespace

void load(GLADloadfunc findFunction) {
  if (gladLoadGL(findFunction) < GLAD_MAKE_VERSION(4, 5)) throw GlUnavailable("the graphics driver lacks OpenGL 4.5");
}

std::string rendererName() { return reinterpret_cast<const char*>(glGetString(GL_RENDERER)); }

bool isSoftware() { return rendererName().starts_with("llvmpipe"); }

void check(std::string_view action) {
  const GLenum error = glGetError();
  if (error == GL_NO_ERROR) return;
  if (error == GL_OUT_OF_MEMORY) throw OutOfMemory(fmt::format("OpenGL could not {}: out of memory", action));
  throw std::runtime_error(fmt::format("OpenGL could not {}: error {:#x}", action, error));
}

Object makeBuffer(std::size_t bytes, GLenum usage) {
  GLuint name = 0;
  glCreateBuffers(1, &name);
  Object buffer(name, [](GLuint owned) { glDeleteBuffers(1, &owned); });
  glNamedBufferData(name, static_cast<GLsizeiptr>(bytes), nullptr, usage);
  check("allocate " + describeBytes(bytes));
  return buffer;
}

Object makeVertexArray() {
  GLuint name = 0;
  glCreateVertexArrays(1, &name);
  return {name, [](GLuint array) { glDeleteVertexArrays(1, &array); }};
}

Object makeProgram(std::string_view vertexShader, std::string_view fragmentShader) {
  Object program(glCreateProgram(), [](GLuint name) { glDeleteProgram(name); });
  glAttachShader(program.name(), makeShader(GL_VERTEX_SHADER, vertexShader).name());
  glAttachShader(program.name(), makeShader(GL_FRAGMENT_SHADER, fragmentShader).name());
  glLinkProgram(program.name());
  GLint linked = 0;
  glGetProgramiv(program.name(), GL_LINK_STATUS, &linked);
  if (linked != 0) return program;
  std::array<GLchar, 2048> log{};
  glGetProgramInfoLog(program.name(), log.size(), nullptr, log.data());
  throw GlUnavailable(fmt::format("{} could not link the shaders: {}", rendererName(), log.data()));
}

Framebuffer::Framebuffer(Size size, int samples) : size_(size) {
  if (const GLint longest = limit(GL_MAX_RENDERBUFFER_SIZE); std::max(size.width, size.height) > longest) {
    throw GlUnavailable(
        fmt::format("{} draws at most {} pixels a side; choose a smaller size", rendererName(), longest));
  }
  GLuint name = 0;
  glCreateFramebuffers(1, &name);
  framebuffer_ = Object(name, [](GLuint owned) { glDeleteFramebuffers(1, &owned); });
  colour_ = makeRenderbuffer(size, samples, GL_RGBA8);
  glNamedFramebufferRenderbuffer(name, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, colour_.name());
  if (samples > 0) {
    depth_ = makeRenderbuffer(size, samples, GL_DEPTH_COMPONENT32F);
    glNamedFramebufferRenderbuffer(name, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER, depth_.name());
  }
  const std::string action = fmt::format("make a picture of {} x {}", size.width, size.height);
  check(action);
  if (glCheckNamedFramebufferStatus(name, GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
    throw GlUnavailable("OpenGL could not " + action);
  }
}

}  // namespace heightstack::gl
