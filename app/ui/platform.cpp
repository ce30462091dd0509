#include "app/ui/platform.hpp"

#include "app/render/gl.hpp"
#include "app/ui/fonts.hpp"
#include "app/ui/theme.hpp"
//
#include <GLFW/glfw3.h>
#include <fmt/core.h>
#include <imgui.h>
#include <imgui_impl_glfw.h>
#include <imgui_impl_opengl3.h>
#include <imgui_internal.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>
#include <mutex>
#include <utility>

namespace heightstack {
namespace {

[[noreturn]] void failInGlfw() {
  const char* reason = nullptr;
  glfwGetError(&reason);
  throw GlUnavailable(std::string("no window can be opened: ") + (reason ? reason : "GLFW gives no reason"));
}

/// GLFW may be woken only once it has a window, and until it ends.
std::mutex wakingMutex;
bool canBeWoken = false;

void allowWaking(bool allowed) {
  const std::scoped_lock lock(wakingMutex);
  canBeWoken = allowed;
}

/// A letter follows the keyboard's layout, unless that is not Latin.
std::string nameOfKey(int key, int scancode) {
  if (key == GLFW_KEY_DELETE) return "Delete";
  if (key == GLFW_KEY_ENTER || key == GLFW_KEY_KP_ENTER) return "Enter";
  if (key == GLFW_KEY_LEFT_BRACKET || key == GLFW_KEY_RIGHT_BRACKET) return key == GLFW_KEY_LEFT_BRACKET ? "[" : "]";
  if (key == GLFW_KEY_UP || key == GLFW_KEY_DOWN) return key == GLFW_KEY_UP ? "Up" : "Down";
  if (key >= GLFW_KEY_F1 && key <= GLFW_KEY_F12) return fmt::format("F{}", key - GLFW_KEY_F1 + 1);
  const char* name = glfwGetKeyName(key, scancode);
  if (name == nullptr) return {};
  return {static_cast<char>(name[1] == '\0' ? std::toupper(name[0]) : key)};
}

}  // namespace

Platform::Glfw::Glfw() {
  if (glfwInit() == GLFW_FALSE) failInGlfw();
}

Platform::Glfw::~Glfw() {
  allowWaking(false);
  glfwTerminate();
}

void Platform::wake() {
  const std::scoped_lock lock(wakingMutex);
  if (canBeWoken) glfwPostEmptyEvent();
}

Platform::Platform(bool visible) {
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 4);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 5);
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
  glfwWindowHintString(GLFW_X11_CLASS_NAME, "heightstack");  // A desktop finds the icon by this name.
  glfwWindowHint(GLFW_VISIBLE, visible ? GLFW_TRUE : GLFW_FALSE);
  window_ = glfwCreateWindow(1360, 768, "Heightstack", nullptr, nullptr);
  if (window_ == nullptr) failInGlfw();
  allowWaking(true);
  glfwSetWindowSizeLimits(window_, 640, 480, GLFW_DONT_CARE, GLFW_DONT_CARE);
  glfwMakeContextCurrent(window_);
  gl::load(glfwGetProcAddress);
  glfwSwapInterval(1);
  glfwSetWindowUserPointer(window_, this);
  glfwSetDropCallback(window_, [](GLFWwindow* window, int count, const char** paths) {
    static_cast<Platform*>(glfwGetWindowUserPointer(window))->dropped_.assign(paths, paths + count);
  });
  glfwSetKeyCallback(window_, [](GLFWwindow* window, int key, int scancode, int action, int modifiers) {
    static_cast<Platform*>(glfwGetWindowUserPointer(window))->followKey(key, scancode, action, modifiers);
  });
  followMouse();

  ImGui::CreateContext();
  ImGui::GetIO().IniFilename = nullptr;
  ImGui_ImplGlfw_InitForOpenGL(window_, true);
  ImGui_ImplOpenGL3_Init("#version 450 core");
}

Platform::~Platform() {
  ImGui_ImplOpenGL3_Shutdown();
  ImGui_ImplGlfw_Shutdown();
  ImGui::DestroyContext();
}

void Platform::followKey(int key, int scancode, int action, int modifiers) {
  if (action == GLFW_PRESS && key != GLFW_KEY_UNKNOWN) {
    tapped_.push_back(key);
    shortcutKeys_.erase(key);
    if ((modifiers & (GLFW_MOD_CONTROL | GLFW_MOD_ALT | GLFW_MOD_SUPER)) != 0) shortcutKeys_.insert(key);
  }
  const std::string name = action == GLFW_RELEASE ? "" : nameOfKey(key, scancode);
  const bool repeats = std::ranges::contains(std::array{"Up", "Down", "Z", "Y", "[", "]"}, name);
  if (name.empty() || (action == GLFW_REPEAT && !repeats)) return;
  const auto held = [&](int modifier, const char* word) {
    return std::string((modifiers & modifier) != 0 ? word : "");
  };
  pressed_.push_back(held(GLFW_MOD_CONTROL, "Ctrl+") + held(GLFW_MOD_ALT, "Alt+") + held(GLFW_MOD_SHIFT, "Shift+") +
                     name);
}

/// ImGui sees one place of the mouse in each frame, which would cut the corners of a stroke where frames are slow.
void Platform::followMouse() {
  glfwGetCursorPos(window_, &mouse_.x, &mouse_.y);
  glfwSetCursorPosCallback(window_, [](GLFWwindow* window, double x, double y) {
    auto* platform = static_cast<Platform*>(glfwGetWindowUserPointer(window));
    platform->mouse_ = {x, y};
    if (platform->isDragging_) platform->dragPath_.push_back(platform->mouse_);
  });
  glfwSetMouseButtonCallback(window_, [](GLFWwindow* window, int button, int action, int /*modifiers*/) {
    auto* platform = static_cast<Platform*>(glfwGetWindowUserPointer(window));
    if (button != GLFW_MOUSE_BUTTON_LEFT) return;
    platform->isDragging_ = action == GLFW_PRESS;
    if (platform->isDragging_) platform->dragPath_ = {platform->mouse_};
  });
}

void Platform::followFont() {
  float scale = 1;
  int width = 1;
  glfwGetWindowContentScale(window_, &scale, nullptr);
  glfwGetWindowSize(window_, &width, nullptr);
  // Where window coordinates are already coarser than pixels, ImGui does that part of the scaling.
  if (size().width > 0) scale *= static_cast<float>(width) / static_cast<float>(size().width);
  // Smaller panels leave a small window room for the terrain.
  if (static_cast<float>(width) < 1100 * scale) scale *= 0.82f;
  if (std::exchange(scale_, scale) == scale && !fontLacksLetters()) return;
  applyTheme(scale);
  const bool hasTexture = ImGui::GetIO().Fonts->TexID != nullptr;
  loadFont(std::round(17 * scale));
  // The first frame makes the first texture.
  if (!hasTexture) return;
  ImGui_ImplOpenGL3_DestroyFontsTexture();
  ImGui_ImplOpenGL3_CreateFontsTexture();
}

bool Platform::waitForEvents(double seconds) {
  const double start = glfwGetTime();
  glfwWaitEventsTimeout(seconds);
  return glfwGetTime() - start < seconds;
}

bool Platform::hasQueuedInput() {
#if IMGUI_VERSION_NUM >= 18700
  return !ImGui::GetCurrentContext()->InputEventsQueue.empty();
#else
  return false;
#endif
}

void Platform::beginFrame() {
  glfwPollEvents();
  holdTappedKeys(true);
  followFont();
  ImGui_ImplOpenGL3_NewFrame();
  ImGui_ImplGlfw_NewFrame();
  ImGui::NewFrame();
}

void Platform::endFrame() {
  ImGui::Render();
  ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
  glfwSwapBuffers(window_);
  holdTappedKeys(false);
  tapped_.clear();
  pressed_.clear();
}

/// Before 1.87 Dear ImGui looks at the keys once a frame, and would miss one that was down only in between.
void Platform::holdTappedKeys([[maybe_unused]] bool holds) const {
#if IMGUI_VERSION_NUM < 18700
  for (const int key : tapped_) ImGui::GetIO().KeysDown[key] = holds || glfwGetKey(window_, key) == GLFW_PRESS;
#endif
}

Size Platform::size() const {
  Size size;
  glfwGetFramebufferSize(window_, &size.width, &size.height);
  return size;
}

void Platform::setTitle(const std::string& title) {
  if (std::exchange(title_, title) != title) glfwSetWindowTitle(window_, title.c_str());
}

bool Platform::takeCloseRequest() {
  const bool isAsked = glfwWindowShouldClose(window_) == GLFW_TRUE;
  glfwSetWindowShouldClose(window_, GLFW_FALSE);
  return isAsked;
}

bool Platform::wasTyped(char letter, bool control) const {
  return std::ranges::contains(pressed_, std::string(control ? "Ctrl+" : "") + static_cast<char>(std::toupper(letter)));
}

bool Platform::isKeyDown(int key) const {
  return !shortcutKeys_.contains(key) &&
         (glfwGetKey(window_, key) == GLFW_PRESS || std::ranges::contains(tapped_, key));
}

std::vector<std::filesystem::path> Platform::takeDroppedPaths() { return std::exchange(dropped_, {}); }

}  // namespace heightstack
