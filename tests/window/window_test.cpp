// The window's panels, its camera and the opening of files.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include "app/stack/names.hpp"
#include "tests/support/program.hpp"
#include "tests/window/driver.hpp"

namespace heightstack::test {
namespace {

using testing::HasSubstr;
using WindowTest = WindowDriver;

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
  click("Terrain tab");
  click(std::string(nameOf(other)));
  EXPECT_EQ(window->workspace().liveTerrain()->terrain().layout(), other);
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
  const OrbitCamera framed = window->renderView().camera;
  drag(3, 50, 0);
  EXPECT_EQ(window->renderView().camera.direction(), framed.direction());
  EXPECT_NE(window->renderView().camera.eye(), framed.eye());
  xdotool("click 4");
  EXPECT_LT(window->renderView().camera.eye().z, framed.eye().z);
  xdotool("key f");
  EXPECT_EQ(window->renderView().camera, framed);
  drag(1, 100, 50);
  EXPECT_GT(window->renderView().camera.direction().azimuth, framed.direction().azimuth + 10);
  EXPECT_GT(window->renderView().camera.direction().elevation, framed.direction().elevation + 5);
}

TEST_P(WindowTest, OpensAFolderFromTheBrowser) {
  open("hills");
  click("File");
  click("Open…");
  click("folder plain");
  click("Open");
  EXPECT_EQ(summit(), 8);
  EXPECT_EQ(xdotool("search --name Heightstack getwindowname"), "plain - Heightstack\n");
}

TEST_P(WindowTest, ShowsErrorsAndLivesOn) {
  writeText(scratch / "broken/cut.png", readText(scratch / "hills/0.png").substr(0, 200));
  open("broken");
  EXPECT_THAT(window->workspace().error(), HasSubstr("cut.png: "));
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
