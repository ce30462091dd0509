#include "tests/window/driver.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <thread>

#include "tests/window/x11.hpp"

namespace heightstack::test {

void WindowDriver::SetUp() {
  const char* display = std::getenv("HEIGHTSTACK_TEST_DISPLAY");
  if (display == nullptr) GTEST_SKIP() << "HEIGHTSTACK_TEST_DISPLAY names no display to click on";
  setenv("DISPLAY", display, 1);
  setenv("XDG_STATE_HOME", (scratch / "state").c_str(), 1);
  ProcessorTest::SetUp();
  for (int i = 0; i < 3; ++i) {
    const int side = 64 >> i;
    const int peak = 65536 >> i;
    writePngFile(scratch / fmt::format("hills/{}.png", i), Image::of({side + 1, side + 1}, 16, [=](int x, int y) {
                   return (peak - 1) * (side - std::abs(x - side / 2) - std::abs(y - side / 2)) / side;
                 }));
  }
  writeRaw<float>(scratch / "plain/ground.r32", {5, 6, 7, 8});
}

void WindowDriver::open(const std::string& path, std::optional<std::size_t> memory) {
  window.reset();
  window = std::make_unique<Window>(Inputs{.paths = {scratch / path}, .stackDefaults = {.layout = layout()}},
                                    Resources{GetParam().device, memory});
  xdotool("search --name Heightstack windowfocus --sync");
}

void WindowDriver::waitUntil(const std::function<bool()>& holds) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(60);
  for (int quiet = 0; quiet < 3; quiet = holds() && !window->isBusy() ? quiet + 1 : 0) {
    if (std::chrono::steady_clock::now() > deadline) throw std::runtime_error("the window never gets there");
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
    window->frame();
  }
}

void WindowDriver::settle() {
  waitUntil([] { return true; });
}

void WindowDriver::rest() {
  waitUntil([&] { return !window->viewport().wantsFrames(); });
}

std::string WindowDriver::xdotool(const std::string& words) {
  EXPECT_EQ(std::system(fmt::format("timeout 20 xdotool {} >{}", words, (scratch / "said").string()).c_str()), 0)
      << words;
  if (window) settle();
  return readText(scratch / "said");
}

void WindowDriver::moveTo(int x, int y) {
  xdotool(fmt::format("search --name Heightstack mousemove --window %1 {} {}", x, y));
}

Cell WindowDriver::pointOf(const std::string& widget, double across) const {
  if (!window->places().contains(widget)) throw std::runtime_error("the window shows no " + widget);
  const Rect place = window->places().at(widget);
  return {place.left + static_cast<int>(across * place.size().width), (place.top + place.bottom) / 2};
}

void WindowDriver::click(const std::string& widget, double across) {
  const auto [x, y] = pointOf(widget, across);
  moveTo(x, y);
  xdotool("click 1");
}

void WindowDriver::drag(int button, int right, int down) {
  moveTo(800, 400);
  xdotool(fmt::format("mousedown {}", button));
  moveTo(800 + right, 400 + down);
  xdotool(fmt::format("mouseup {}", button));
}

void WindowDriver::drag(Cell from, Cell to) {
  moveTo(from.column, from.row);
  xdotool("mousedown 1");
  moveTo((from.column + to.column) / 2, (from.row + to.row) / 2);
  moveTo(to.column, to.row);
  xdotool("mouseup 1");
}

void WindowDriver::type(const std::string& words) {
  xdotool("type --delay 1 '" + words + "'");
  xdotool("key Return");
}

void WindowDriver::drop(const std::string& path) {
  ASSERT_TRUE(dropOnWindow(windowId(), scratch / path, [&] { window->frame(); }));
  settle();
}

float WindowDriver::summit() const {
  const VertexBuffer* vertices = window->workspace().vertices();
  return vertices ? std::round(vertices->heights().high) : voidHeight;
}

std::vector<float> WindowDriver::heightsOnScreen() const {
  const VertexBuffer& buffer = *window->workspace().vertices();
  std::vector<float6> vertices(buffer.grid().size.cells());
  gl::download(buffer.bufferOf(0), 0, std::span(vertices));
  std::vector<float> heights(vertices.size());
  std::ranges::transform(vertices, heights.begin(), [](const float6& vertex) { return vertex.pos.z; });
  return heights;
}

std::vector<unsigned long> WindowDriver::view() { return pixelsOf(windowId(), {400, 130, 1000, 600}); }

}  // namespace heightstack::test
