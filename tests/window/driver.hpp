// Drives the real window with real X events, from xdotool. It moves the mouse, so it runs only on the display that
// HEIGHTSTACK_TEST_DISPLAY names.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "app/ui/window.hpp"
#include "tests/support/files.hpp"
#include "tests/support/processors.hpp"

namespace heightstack::test {

/// The scratch folder has two stacks, `hills` and `plain`. The three layers of `hills` peak at the same place, at 512,
/// 256 and 128 m.
class WindowDriver : public ProcessorTest {
 protected:
  void SetUp() override;

  void open(const std::string& path, std::optional<std::size_t> memory = {});
  /// Draws frames until the window has nothing left to do.
  void settle();
  /// Draws frames until the condition holds and the window has nothing left to do.
  void waitUntil(const std::function<bool()>& holds);

  std::string xdotool(const std::string& words);
  unsigned long windowId() { return std::stoul(xdotool("search --name Heightstack")); }
  void moveTo(int x, int y);
  /// `across` is from 0 at the widget's left to 1 at its right.
  Cell pointOf(const std::string& widget, double across = 0.5) const;
  void click(const std::string& widget, double across = 0.5);
  void drag(int button, int right, int down);
  /// Drags in several steps, with the left button.
  void drag(Cell from, Cell to);
  /// Types over whatever has the focus, and presses Return.
  void type(const std::string& words);
  void drop(const std::string& path);

  Stack& stack() const { return window->workspace().document().stack(); }
  float summit() const;
  /// Returns the heights as GL holds them, for a terrain of one chunk.
  std::vector<float> heightsOnScreen() const;
  /// Waits until the picture is no longer a draft.
  void rest();
  /// Returns the pixels in the middle of the terrain's picture.
  std::vector<unsigned long> view();

  Scratch scratch;
  std::unique_ptr<Window> window;
};

}  // namespace heightstack::test
