// A GLFW window with an OpenGL context and Dear ImGui on it.
#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "kernels/geometry.hpp"

struct GLFWwindow;

namespace heightstack {

/// Only one may exist at a time.
class Platform {
 public:
  /// Throws GlUnavailable with the reason.
  explicit Platform(bool visible = true);
  Platform(const Platform&) = delete;
  Platform& operator=(const Platform&) = delete;
  ~Platform();

  /// Takes in events, waiting up to `seconds` for the first. Says whether the wait was cut short.
  static bool waitForEvents(double seconds);
  static void beginFrame();
  void endFrame();

  /// In pixels.
  Size size() const;
  void setTitle(const std::string& title);
  bool isClosing() const;
  void close();
  std::vector<std::filesystem::path> takeDroppedPaths();
  /// Whether a letter's key went down since the last frame, however briefly, with or without Ctrl.
  bool wasTyped(char letter, bool control) const;

 private:
  struct Glfw {
    Glfw();
    Glfw(const Glfw&) = delete;
    Glfw& operator=(const Glfw&) = delete;
    ~Glfw();
  };

  Glfw glfw_;  ///< Ending it destroys the window.
  GLFWwindow* window_ = nullptr;
  std::vector<std::filesystem::path> dropped_;
  std::set<std::pair<char, bool>> typed_;
};

}  // namespace heightstack
