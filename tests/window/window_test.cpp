// Drives the real window with real X events, from xdotool. It moves the mouse, so it runs only on the display that
// HEIGHTSTACK_TEST_DISPLAY names.
#include "app/ui/window.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cstdlib>
#include <thread>

#include "app/stack/names.hpp"
#include "tests/support/files.hpp"
#include "tests/support/processors.hpp"
#include "tests/support/program.hpp"
#include "tests/window/x11.hpp"

namespace heightstack::test {
namespace {

using testing::HasSubstr;

class WindowTest : public ProcessorTest {
 protected:
  void SetUp() override {
    const char* display = std::getenv("HEIGHTSTACK_TEST_DISPLAY");
    if (display == nullptr) GTEST_SKIP() << "HEIGHTSTACK_TEST_DISPLAY names no display to click on";
    setenv("DISPLAY", display, 1);
    ProcessorTest::SetUp();
    // Their highest points coincide, at 512, 256 and 128 m.
    for (int i = 0; i < 3; ++i) {
      const int side = 64 >> i;
      const int peak = 65536 >> i;
      writePngFile(scratch / fmt::format("hills/{}.png", i), Image::of({side + 1, side + 1}, 16, [=](int x, int y) {
                     return (peak - 1) * (side - std::abs(x - side / 2) - std::abs(y - side / 2)) / side;
                   }));
    }
    writeRaw<float>(scratch / "plain/ground.r32", {5, 6, 7, 8});
  }

  void open(const std::string& folder) {
    window = std::make_unique<Window>(Inputs{.paths = {scratch / folder}, .stackDefaults = {.layout = layout()}},
                                      Resources{GetParam().device}, ViewSettings{});
    settle();
  }

  void settle() {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(60);
    for (int quiet = 0; quiet < 3; quiet = window->workspace().isBusy() ? 0 : quiet + 1) {
      ASSERT_LT(std::chrono::steady_clock::now(), deadline) << "the window stays busy";
      std::this_thread::sleep_for(std::chrono::milliseconds(5));
      window->frame();
    }
  }

  std::string xdotool(const std::string& words) {
    EXPECT_EQ(std::system(fmt::format("timeout 20 xdotool {} >{}", words, (scratch / "said").string()).c_str()), 0)
        << words;
    if (window) settle();
    return readText(scratch / "said");
  }

  unsigned long windowId() { return std::stoul(xdotool("search --name Heightstack")); }

  void moveTo(int x, int y) { xdotool(fmt::format("search --name Heightstack mousemove --window %1 {} {}", x, y)); }

  /// `across` is from 0 at the widget's left to 1 at its right.
  void click(const std::string& widget, double across = 0.5) {
    ASSERT_TRUE(window->places().contains(widget)) << widget;
    const Rect place = window->places().at(widget);
    moveTo(place.left + static_cast<int>(across * place.size().width), (place.top + place.bottom) / 2);
    xdotool("click 1");
  }

  void drag(int button, int right, int down) {
    moveTo(800, 400);
    xdotool(fmt::format("mousedown {}", button));
    moveTo(800 + right, 400 + down);
    xdotool(fmt::format("mouseup {}", button));
  }

  float summit() const {
    const VertexBuffer* vertices = window->workspace().vertices();
    return vertices ? std::round(vertices->heights().high) : voidHeight;
  }

  std::vector<unsigned long> view() { return pixelsOf(windowId(), {400, 0, 1360, 768}); }

  Scratch scratch;
  std::unique_ptr<Window> window;
};

TEST_P(WindowTest, TogglesLayersAndLayouts) {
  open("hills");
  EXPECT_EQ(summit(), 896);
  EXPECT_EQ(window->workspace().vertices()->route() == VertexBuffer::Route::interop, GetParam().device == Device::cuda);
  EXPECT_GT(window->workspace().vertices()->kernelSeconds(), 0);
  const std::vector<unsigned long> whole = view();

  click("visible 1");
  EXPECT_EQ(summit(), 640);
  EXPECT_FALSE(view() == whole);
  const Layout other = layout() == Layout::table ? Layout::array : Layout::table;
  click(std::string(nameOf(other)));
  EXPECT_EQ(window->workspace().facts().layout, other);
  EXPECT_EQ(summit(), 640);
  click("layer count", 0.38);
  EXPECT_EQ(summit(), 512);
  click("layer count", 0.02);
  EXPECT_EQ(summit(), 0);
  click("layer count", 0.98);
  click("visible 1");
  EXPECT_TRUE(view() == whole) << "the other layout draws the same picture";
}

TEST_P(WindowTest, OrbitsPansZoomsAndFrames) {
  open("hills");
  const OrbitCamera framed = window->shot().camera;
  drag(3, 50, 0);
  EXPECT_EQ(window->shot().camera.direction(), framed.direction());
  EXPECT_NE(window->shot().camera.eye(), framed.eye());
  xdotool("click 4");
  EXPECT_LT(window->shot().camera.eye().z, framed.eye().z);
  click("Frame all");
  EXPECT_EQ(window->shot().camera, framed);
  drag(1, 100, 50);
  EXPECT_GT(window->shot().camera.direction().azimuth, framed.direction().azimuth + 10);
  EXPECT_GT(window->shot().camera.direction().elevation, framed.direction().elevation + 5);
}

TEST_P(WindowTest, OpensAFolderFromTheBrowser) {
  open("hills");
  click("Open folder…");
  click("folder plain");
  click("Open");
  EXPECT_EQ(summit(), 8);
  EXPECT_EQ(xdotool("search --name Heightstack getwindowname"), "plain - Heightstack\n");
}

TEST_P(WindowTest, ShowsErrorsAndLivesOn) {
  writeText(scratch / "broken/cut.png", readText(scratch / "hills/0.png").substr(0, 200));
  open("broken");
  EXPECT_THAT(window->workspace().error(), HasSubstr("cut.png: "));
  const auto drop = [&](const char* folder) {
    ASSERT_TRUE(dropOnWindow(windowId(), scratch / folder, [&] { window->frame(); }));
    settle();
  };
  drop("hills");
  EXPECT_EQ(summit(), 896);
  EXPECT_EQ(window->workspace().error(), "");

  drop("broken");
  EXPECT_THAT(window->workspace().error(), HasSubstr("truncated"));
  click("Dismiss");
  click("visible 2");
  EXPECT_EQ(window->workspace().error(), "");
  EXPECT_EQ(summit(), 768) << "what was open still works";
}

TEST_P(WindowTest, DrawsFramesWithProgressWhileItLoads) {
  open("hills");
  writeRaw(scratch / "large.r16", std::vector<std::uint16_t>(1024 * 1024, 1024));
  window->workspace().open(std::vector(64, scratch / "large.r16"));
  window->frame();
  EXPECT_TRUE(window->places().contains("progress"));
  EXPECT_EQ(summit(), 896);
  settle();
  EXPECT_FALSE(window->places().contains("progress"));
  EXPECT_EQ(summit(), 512);
}

TEST_P(WindowTest, TheProgramOpensItsSampleAndQuits) {
  auto program = std::async(std::launch::async, [] {
    return run({"--device", std::string(nameOf(GetParam().device)), "--layout", std::string(nameOf(layout()))},
               "timeout 20");
  });
  xdotool("search --sync --name 'sample - Heightstack' windowfocus --sync");
  while (program.wait_for(std::chrono::milliseconds(200)) != std::future_status::ready) xdotool("key ctrl+q");
  EXPECT_EQ(program.get().status, 0);
}

INSTANTIATE_TEST_SUITE_P(On, WindowTest, testing::ValuesIn(everyDevice()), processorName);

}  // namespace
}  // namespace heightstack::test
