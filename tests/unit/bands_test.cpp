// Builds in bands, beside builds of the same stacks that hold every layer whole.
#include <gmock/gmock.h>

#include <atomic>
#include <cmath>

#include "tests/support/random_edits.hpp"
#include "tests/support/reference.hpp"
#include "tests/support/terrains.hpp"

namespace heightstack::test {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::HasSubstr;

class BandsTest : public StackTest {
 protected:
  static StreamedTerrain within(std::size_t memory, Stack stack) {
    stack.layout = layout();
    return {std::move(stack), {GetParam().device, memory}};
  }

  std::vector<float> inOnePiece(const Stack& stack) {
    ResidentTerrain terrain(stack, {Device::cpu}, Purpose::picture, progress);
    return heightsOf(terrain);
  }

  static std::vector<float> partOf(const std::vector<float>& heights, int width, Rect area) {
    std::vector<float> part;
    for (int y = area.top; y < area.bottom; ++y)
      part.insert(part.end(), heights.data() + y * width + area.left, heights.data() + y * width + area.right);
    return part;
  }

  Progress progress;
};

TEST_P(BandsTest, AnyStackHasTheSameBitsInAnyMemoryAndAnyArea) {
  for (unsigned seed = 1; seed <= 10; ++seed) {
    RandomEdits edits(scratch, seed, seed == 7);
    if (seed > 7) edits.includeDrawing();
    Document document(edits.stack());
    for (int step = 0; step < 24; ++step) {
      SCOPED_TRACE(testing::Message() << "seed " << seed << ", step " << step);
      for (int n = 0; n < 3; ++n) edits.edit(document);
      const std::vector<float> whole = inOnePiece(document.stack());
      StreamedTerrain banded = within(std::size_t{8} << (10 + step % 8), document.stack());
      const Rect area{11 * step, 5 * step, 11 * step + 37, 5 * step + 23};
      ASSERT_TRUE(sameHeights(heightsOf(banded, area), partOf(whole, 300, area)));
      ASSERT_TRUE(sameHeights(heightsOf(banded), whole));
    }
  }
}

TEST_P(BandsTest, ALargeTurnedStampGoesInStrips) {
  writeHeights(scratch / "stamp.r32", {2500, 2500}, [](int x, int y) { return 300 * std::sin(0.01 * x) + y % 17; });
  writePngFile(scratch / "base.png", Image::rough({2600, 300}, 16, 1));
  const Stack stack = stackFrom(
      "extent = 2599\n[[layer]]\nfile = 'base.png'\n[[layer]]\nfile = 'stamp.r32'\nblend = 'max'\n"
      "mask = { slope = [5, 80] }\nplace = { x = 1300, y = 150, width = 2500, rotate = 40 }");
  StreamedTerrain banded = within(1 << 20, stack);
  EXPECT_FALSE(banded.buildsWholeRows(progress));
  EXPECT_TRUE(sameHeights(heightsOf(banded), inOnePiece(stack)));
}

TEST_P(BandsTest, FloatsAreGreysOnlyIfEvenTheirLastRowIs) {
  std::vector<float> samples(1100 * 1100, 0.5f);
  for (const float last : {0.5f, 2.0f}) {
    samples.back() = last;
    writeRaw(scratch / "floats.r32", samples);
    StreamedTerrain banded = within(1 << 20, stackFrom("[[layer]]\nfile = 'floats.r32'"));
    EXPECT_EQ(heightsOf(banded, {0, 0, 1, 1})[0], last < 1 ? 256 : 0.5f);
  }
}

TEST_P(BandsTest, AFileThatChangesOrVanishesMeanwhileIsAnError) {
  const fs::path file = scratch / "a.r16";
  const auto failureAfter = [&](const std::function<void()>& meddle) {
    writeRaw(file, std::vector<std::uint16_t>(500 * 500, 7));
    StreamedTerrain banded = within(100 << 10, stackFrom("[[layer]]\nfile = 'a.r16'"));
    return failureOf([&] {
      banded.forEachPiece({0, 0, 500, 500}, progress, [&](Rect cells) {
        if (cells.top == 0) meddle();
      });
    });
  };
  EXPECT_EQ(failureAfter([&] { permissions(file, fs::perms::owner_all); }), "");
  EXPECT_THAT(failureAfter([&] { resize_file(file, 1000); }), HasSubstr("a.r16: it changed while"));
  EXPECT_THAT(failureAfter([&] { remove(file); }), HasSubstr("a.r16: it vanished while"));
  EXPECT_THAT(failureAfter([&] { last_write_time(file, last_write_time(file) + std::chrono::seconds(1)); }),
              HasSubstr("a.r16: it changed while"));
}

TEST_P(BandsTest, AutoFinishesOnTheCpuWhenOthersTakeAllOfTheGpusMemory) {
  if (GetParam().device != Device::cuda) GTEST_SKIP() << "it is for a GPU";
  const Stack stack = stackFrom("size = [3000, 3000]\n[[layer]]\nnoise = {}");
  StreamedTerrain terrain(stack, {.gpuStartSeconds = 0});
  ASSERT_TRUE(terrain.buildsWholeRows(progress));
  ASSERT_EQ(terrain.backend().device(), Device::cuda);
  std::vector<Buffer<std::byte>> taken;
  for (std::size_t bytes = std::size_t{1} << 36; bytes > 4096;) {
    if (!failureOf([&] { taken.emplace_back(backend(), bytes); }).empty()) bytes /= 2;
  }
  EXPECT_TRUE(sameHeights(heightsOf(terrain), inOnePiece(stack)));
  EXPECT_THAT(terrain.notes(), Contains(AllOf(HasSubstr("CPU took over"), HasSubstr("out of memory"))));
}

INSTANTIATE_TEST_SUITE_P(On, BandsTest, testing::ValuesIn(everyDevice()), processorName);

/// Works as the CPU does, until it has had so many calls.
class FailingGpu final : public Backend {
 public:
  explicit FailingGpu(int calls) : left_(calls) {}

  bool hasFailed() const { return left_ < 0; }
  Device device() const override { return Device::cuda; }
  std::string description() const override { return "failing GPU"; }
  std::size_t freeBytes() const override { return std::size_t{1} << 30; }
  std::byte* allocate(std::size_t bytes) override { return working<OutOfMemory>().allocate(bytes); }
  void release(std::byte* memory) noexcept override { cpuBackend().release(memory); }
  void copy(std::span<const std::byte> source, std::byte* target) override { working().copy(source, target); }
  void duplicate(std::span<const std::byte> source, std::byte* target) override { copy(source, target); }
  void write(std::span<std::byte> target, const std::function<void(std::byte*)>& fill) override {
    working().write(target, fill);
  }
  void buildTerrain(const TerrainJob& job) override { working().buildTerrain(job); }
  void finish() override { working(); }
  HeightRange heightRange(const float* heights, std::size_t count, std::size_t stride) override {
    return working().heightRange(heights, count, stride);
  }
  double secondsFor(const std::function<void()>& work) override { return working().secondsFor(work); }

 private:
  template <class Failure = DeviceFailure>
  Backend& working() {
    if (--left_ < 0) throw Failure("it fell off the bus");
    return cpuBackend();
  }

  std::atomic<int> left_;
};

TEST(FallbackTest, AutoFinishesOnTheCpuWheneverTheGpuFails) {
  const Scratch scratch;
  Stack stack = RandomEdits(scratch, 3).stack();
  stack.layers.push_back({.content = RasterSource{scratch / "large.png"}, .align = Align::median, .blend = Blend::max});
  StreamedTerrain onCpu(stack, {Device::cpu});
  const std::vector<float> expected = heightsOf(onCpu);
  for (int calls = 0;; calls += 1 + calls / 3) {
    static std::unique_ptr<FailingGpu> current;
    const FailingGpu& gpu = *(current = std::make_unique<FailingGpu>(calls));
    Resources resources{.memory = 200 << 10, .gpu = []() -> Backend& { return *current; }, .gpuStartSeconds = 0};
    StreamedTerrain terrain(stack, resources);
    ASSERT_TRUE(sameHeights(heightsOf(terrain), expected)) << calls;
    ASSERT_EQ(terrain.backend().device(), gpu.hasFailed() ? Device::cpu : Device::cuda);
    if (!gpu.hasFailed()) break;
    EXPECT_THAT(terrain.notes(), Contains(AllOf(HasSubstr("CPU took over"), HasSubstr("fell off the bus"))));

    resources.device = Device::cuda;
    StreamedTerrain insisting(stack, resources);
    EXPECT_EQ(failureOf([&] { heightsOf(insisting); }), "it fell off the bus");
  }
}

}  // namespace
}  // namespace heightstack::test
