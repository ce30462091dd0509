#include "app/ui/platform.hpp"

#include "app/render/gl.hpp"
#include "app/ui/theme.hpp"
//
#include <GLFW/glfw3.h>
#include <imgui.h>
#include <imgui_impl_glfw.h>
#include <imgui_impl_opengl3.h>

#include <utility>

namespace heightstack {
namespace {

[[noreturn]] void failInGlfw() {
  const char* reason = nullptr;
  glfwGetError(&reason);
  throw GlUnavailable(std::string("no window can be opened: ") + (reason ? reason : "GLFW gives no reason"));
}

}  // namespace

Platform::Glfw::Glfw() {
  if (glfwInit() == GLFW_FALSE) failInGlfw();
}

Platform::Glfw::~Glfw() { glfwTerminate(); }

Platform::Platform(bool visible) {
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 4);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 5);
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
  glfwWindowHint(GLFW_VISIBLE, visible ? GLFW_TRUE : GLFW_FALSE);
  window_ = glfwCreateWindow(1360, 768, "Heightstack", nullptr, nullptr);
  if (window_ == nullptr) failInGlfw();
  glfwSetWindowSizeLimits(window_, 640, 480, GLFW_DONT_CARE, GLFW_DONT_CARE);
  glfwMakeContextCurrent(window_);
  gl::load(glfwGetProcAddress);
  glfwSwapInterval(1);
  glfwSetWindowUserPointer(window_, this);
  glfwSetDropCallback(window_, [](GLFWwindow* window, int count, const char** paths) {
    static_cast<Platform*>(glfwGetWindowUserPointer(window))->dropped_.assign(paths, paths + count);
  });
  glfwSetKeyCallback(window_, [](GLFWwindow* window, int key, int scancode, int action, int modifiers) {
    // By the key's name, which follows the keyboard's layout.
    const char* name = action == GLFW_PRESS ? glfwGetKeyName(key, scancode) : nullptr;
    if (name)
      static_cast<Platform*>(glfwGetWindowUserPointer(window))
          ->typed_.emplace(name[0], (modifiers & GLFW_MOD_CONTROL) != 0);
  });

  ImGui::CreateContext();
  ImGui::GetIO().IniFilename = nullptr;
  float scale = 1;
  int width = 1;
  glfwGetWindowContentScale(window_, &scale, nullptr);
  glfwGetWindowSize(window_, &width, nullptr);
  // Where window coordinates are already coarser than pixels, ImGui does that part of the scaling.
  applyTheme(scale * static_cast<float>(width) / static_cast<float>(size().width));
  ImGui_ImplGlfw_InitForOpenGL(window_, true);
  ImGui_ImplOpenGL3_Init("#version 450 core");
}

Platform::~Platform() {
  ImGui_ImplOpenGL3_Shutdown();
  ImGui_ImplGlfw_Shutdown();
  ImGui::DestroyContext();
}

bool Platform::waitForEvents(double seconds) {
  const double start = glfwGetTime();
  glfwWaitEventsTimeout(seconds);
  return glfwGetTime() - start < seconds;
}

void Platform::beginFrame() {
  glfwPollEvents();
  ImGui_ImplOpenGL3_NewFrame();
  ImGui_ImplGlfw_NewFrame();
  ImGui::NewFrame();
}

void Platform::endFrame() {
  ImGui::Render();
  ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
  glfwSwapBuffers(window_);
  typed_.clear();
}

Size Platform::size() const {
  Size size;
  glfwGetFramebufferSize(window_, &size.width, &size.height);
  return size;
}

void Platform::setTitle(const std::string& title) { glfwSetWindowTitle(window_, title.c_str()); }

bool Platform::isClosing() const { return glfwWindowShouldClose(window_) == GLFW_TRUE; }

void Platform::close() { glfwSetWindowShouldClose(window_, GLFW_TRUE); }

bool Platform::wasTyped(char letter, bool control) const { return typed_.contains({letter, control}); }

std::vector<std::filesystem::path> Platform::takeDroppedPaths() { return std::exchange(dropped_, {}); }

}  // namespace heightstack
