#include <malloc.h>

#include <cstdlib>

#include "app/stack/stack_file.hpp"
#include "tests/support/random_edits.hpp"
#include "tests/window/driver.hpp"

namespace heightstack::test {
namespace {

struct Holdings {
  double hostBytes;
  double deviceBytes;
  int glObjects;
};

class LeakTest : public WindowDriver {
 protected:
  void step(int number, RandomEdits& edits) {
    Workspace& workspace = window->workspace();
    if (number % 25 == 0) {
      writeStackFile(edits.stack(), scratch / "random.toml");
      workspace.open({scratch / "random.toml"});
    } else if (number % 25 == 12) {
      writePngFile(scratch / "whole.png", Image::rough({300, 141}, 16, number));
      waitUntil([&] {
        const std::vector<WatchedFile> files = workspace.liveTerrain()->terrain().sources().watched();
        return std::ranges::all_of(files, [](const WatchedFile& file) { return file == WatchedFile::now(file.path); });
      });
    } else if (number % 3 == 0 && !stack().layers.empty()) {
      stack().layers.back().visible = !stack().layers.back().visible;
    } else {
      edits.edit(workspace.document());
    }
    settle();
    EXPECT_EQ(workspace.error(), "") << number;
  }

  /// With the same terrain open.
  Holdings holdings() {
    window->workspace().open({scratch / "hills"});
    settle();
    glFinish();
    int objects = 0;
    for (GLuint name = 1; name < 100'000; ++name) {
      for (const auto is : {glIsBuffer, glIsTexture, glIsFramebuffer, glIsVertexArray, glIsProgram, glIsQuery})
        objects += is(name);
    }
    const struct mallinfo2 heap = mallinfo2();
    const std::size_t free = GetParam().device == Device::cuda ? backend().freeBytes() : 0;
    return {static_cast<double>(heap.uordblks + heap.hblkhd), -static_cast<double>(free), objects};
  }
};

TEST_P(LeakTest, TogglesEditsReloadsAndOpensLeaveNothingBehind) {
  const char* asked = std::getenv("HEIGHTSTACK_TEST_STEPS");
  const int steps = asked ? std::stoi(asked) : 15;
  RandomEdits edits(scratch, 1);
  open("hills");
  xdotool("search --name Heightstack windowsize 640 400");
  // Drivers and pools grow to their working size first.
  for (int number = 0; number < steps / 5; ++number) step(number, edits);
  const Holdings before = holdings();
  for (int number = 0; number < steps; ++number) step(number, edits);
  const Holdings after = holdings();
  RecordProperty("host_bytes", std::to_string(after.hostBytes - before.hostBytes));
  RecordProperty("device_bytes", std::to_string(after.deviceBytes - before.deviceBytes));
  EXPECT_GT(before.glObjects, 0);
  EXPECT_LE(after.glObjects, before.glObjects);
  // One terrain of this run takes about 2 MB. NVIDIA's pools take 4 MB more once, however long it is.
  EXPECT_LT(after.hostBytes - before.hostBytes, 4e6);
  EXPECT_LT(after.deviceBytes - before.deviceBytes, 8e6);
}

INSTANTIATE_TEST_SUITE_P(On, LeakTest,
                         testing::Values(Processor{Device::cpu, Layout::table}, Processor{Device::cuda, Layout::table}),
                         processorName);

}  // namespace
}  // namespace heightstack::test
