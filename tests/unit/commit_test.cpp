#include <thread>

#include <gmock/gmock.h>

#include "app/io/companions.hpp"
#include "tests/support/files.hpp"

namespace heightstack::test {
namespace {

class CommitTest : public testing::Test {
 protected:
  /// The raster's text is the top of its sidecar's range.
  void add(RasterCommit& commit, OutputFile& raster, int top) const {
    raster.write(std::to_string(top));
    commit.addRaster(raster, filesBeside(path, Companion::sidecar, {.range = Range{0, 1.0 * top}}));
  }

  void writeOld() const {
    OutputFile raster(path);
    RasterCommit commit;
    add(commit, raster, 1);
    commit.run();
  }

  Scratch scratch;
  fs::path path = scratch / "t.r16";
};

TEST_F(CommitTest, AFileThatComesAndGoesIsWritableAllAlong) {
  const std::jthread other([&](const std::stop_token& stop) {
    writeText(scratch / "aside", "old");
    while (!stop.stop_requested()) {
      rename(scratch / "aside", path);
      rename(path, scratch / "aside");
    }
  });
  for (int attempt = 0; attempt < 20'000; ++attempt) ASSERT_NO_THROW(checkWritable(path));
}

TEST_F(CommitTest, WhereverItStopsARasterIsReadWithItsOwnSidecar) {
  writeOld();
  OutputFile raster(path);
  RasterCommit commit;
  add(commit, raster, 2);
  for (const Commit::Move& move : commit.moves()) {
    move.to.empty() ? void(remove(move.from)) : rename(move.from, move.to);
    EXPECT_EQ(readSidecarOf(path).value_or(Sidecar{}).range, (Range{0, std::stod(readText(path))})) << move.from;
  }
  EXPECT_EQ(readText(path), "2");
  EXPECT_EQ(std::distance(fs::directory_iterator(scratch.path()), {}), 2);
}

TEST_F(CommitTest, ARasterThatCannotBeMovedLeavesTheOldSidecarInPlace) {
  writeOld();
  const std::string sidecar = readText(sidecarPathOf(path));
  {
    OutputFile raster(path);
    RasterCommit commit;
    add(commit, raster, 2);
    const std::vector<Commit::Move> moves = commit.moves();
    remove(std::ranges::find(moves, &raster, &Commit::Move::file)->from);
    EXPECT_THAT(failureOf([&] { commit.run(); }), testing::HasSubstr("t.r16: cannot be replaced"));
  }
  EXPECT_EQ(readText(sidecarPathOf(path)), sidecar);
  EXPECT_EQ(std::distance(fs::directory_iterator(scratch.path()), {}), 2);
}

}  // namespace
}  // namespace heightstack::test
