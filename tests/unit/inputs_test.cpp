#include "app/io/inputs.hpp"

#include <gmock/gmock.h>

#include "tests/support/files.hpp"

namespace heightstack::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class InputsTest : public testing::Test {
 protected:
  void touch(const std::vector<std::string>& files) const {
    for (const std::string& file : files) writeText(scratch / file, "");
  }

  std::vector<std::string> names() const {
    std::vector<std::string> found;
    for (const LayerSettings& layer : stackOf(inputs).layers) found.push_back(layer.name);
    return found;
  }

  Scratch scratch;
  Inputs inputs{.paths = {scratch.path()}};
};

TEST_F(InputsTest, OrdersLayersNaturallyWhateverTheirCase) {
  touch({"10_rocks.png", "2_Hills.PNG", "b.r16", "A.jpg", "a 2.tga", "layer010.bmp", "Layer9.r32",
         "99999999999999999999999.png"});
  EXPECT_THAT(names(),
              ElementsAre("2_Hills", "10_rocks", "99999999999999999999999", "A", "a 2", "b", "Layer9", "layer010"));
}

TEST_F(InputsTest, PassesOverWhatIsNoLayer) {
  touch({"a.png", "a.png.json", "a.png.aux.xml", "a.png.meta", "a.png.import", ".hidden.png", "._a.png", "Thumbs.db",
         "notes.txt", "old.png/b.png"});
  EXPECT_THAT(names(), ElementsAre("a"));
}

TEST_F(InputsTest, StacksInputsInTheOrderGiven) {
  touch({"one/b.png", "one/a.png", "two/c.png", "z.png"});
  inputs.paths = {scratch / "z.png", scratch / "two", scratch / "one"};
  EXPECT_THAT(names(), ElementsAre("z", "c", "a", "b"));
}

TEST_F(InputsTest, ExcludesByGlobAndTakesMasksAlong) {
  touch({"a.png", "preview.JPG", "rock.png", "rock_mask.png"});
  inputs.excludes = {"*.jpg", "rock.png"};
  EXPECT_THAT(names(), ElementsAre("a"));
}

TEST_F(InputsTest, GivesAMaskToItsLayer) {
  touch({"base.png", "Rock.r16", "rock_MASK.png"});
  for (const auto& paths : {inputs.paths, {scratch / "base.png", scratch / "Rock.r16", scratch / "rock_MASK.png"}}) {
    const Stack stack = stackOf({.paths = paths});
    ASSERT_EQ(stack.layers.size(), 2);
    EXPECT_EQ(stack.layers[1].masks.at(0).file, RasterSource{scratch / "rock_MASK.png"});
  }
}

TEST_F(InputsTest, RefusesAMaskWithNoLayer) {
  touch({"base.png", "rock_mask.png"});
  EXPECT_THAT(failureOf([&] { names(); }), HasSubstr("rock_mask.png: it is named as a mask"));
}

}  // namespace
}  // namespace heightstack::test
