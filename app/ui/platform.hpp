// A GLFW window with an OpenGL context and Dear ImGui on it.
#pragma once

#include <filesystem>
#include <set>
#include <string>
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

  /// Takes in events, waiting up to `seconds` for the first. Returns whether the wait was cut short.
  static bool waitForEvents(double seconds);
  /// Cuts that wait short, from any thread, whether or not there is a window.
  static void wake();
  /// Returns whether Dear ImGui has input left over, which it spreads over frames so that quick presses are not lost.
  static bool hasQueuedInput();
  void beginFrame();
  void endFrame();

  /// Returns the window's size in pixels.
  Size size() const;
  void setTitle(const std::string& title);
  /// Returns whether the window's close button was pressed since the last call.
  bool takeCloseRequest();
  std::vector<std::filesystem::path> takeDroppedPaths();
  /// Returns the keys that went down since the last frame, however briefly, such as "Ctrl+Shift+Z" and "Delete".
  const std::vector<std::string>& pressedKeys() const { return pressed_; }
  /// Returns whether a letter's key went down since the last frame, however briefly, with or without Ctrl.
  bool wasTyped(char letter, bool control) const;
  /// Returns whether the key with this code of GLFW's is down, or was since the last frame. A key that went down as
  /// part of a shortcut never is.
  bool isKeyDown(int key) const;
  /// Returns every window point that the mouse has passed since its left button last went down, until it came up.
  const std::vector<Point>& dragPath() const { return dragPath_; }

 private:
  struct Glfw {
    Glfw();
    Glfw(const Glfw&) = delete;
    Glfw& operator=(const Glfw&) = delete;
    ~Glfw();
  };

  void followKey(int key, int scancode, int action, int modifiers);
  void followMouse();
  /// Follows the size of the window, and the letters that texts need.
  void followFont();
  void holdTappedKeys(bool holds) const;

  Glfw glfw_;  ///< Terminating GLFW destroys the window.
  GLFWwindow* window_ = nullptr;
  std::vector<std::filesystem::path> dropped_;
  std::vector<int> tapped_;
  std::vector<std::string> pressed_;
  std::set<int> shortcutKeys_;  ///< The keys that last went down with Ctrl, Alt or the system's key.
  std::vector<Point> dragPath_;
  Point mouse_;
  bool isDragging_ = false;
  float scale_ = 0;
  std::string title_;
};

}  // namespace heightstack
