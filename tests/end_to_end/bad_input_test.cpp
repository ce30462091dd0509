#include <gmock/gmock.h>

#include <cmath>

#include "tests/support/files.hpp"
#include "tests/support/program.hpp"

namespace heightstack::test {
namespace {

using testing::HasSubstr;

class BadInputTest : public testing::Test {
 protected:
  BadInputTest() {
    writePngFile(scratch / "in/1.png", Image::rough({200, 200}, 16, 1));
    writeText(out, "earlier");
    writeText(scratch / "out/t.png.json", "{}");
  }

  /// The program must say all of `words`, and leave the output's folder exactly as it was.
  void expectFailure(const std::vector<std::string>& arguments, const std::vector<std::string>& words, int status = 1,
                     const std::string& before = "") const {
    const Outcome outcome = run(arguments, before);
    EXPECT_EQ(outcome.status, status) << outcome.err;
    EXPECT_EQ(outcome.out, "");
    for (const std::string& word : words) EXPECT_THAT(outcome.err, HasSubstr(word));
    EXPECT_EQ(readText(out), "earlier");
    EXPECT_EQ(readText(scratch / "out/t.png.json"), "{}");
    EXPECT_EQ(std::distance(fs::directory_iterator(scratch / "out"), {}), 2);
  }

  void expectEveryCommandFails(const std::string& input, const std::vector<std::string>& words) const {
    expectFailure({"build", input, "-o", out}, words);
    expectFailure({"render", input, "-o", out}, words);
    expectFailure({"info", input}, words);
  }

  Scratch scratch;
  std::string in = scratch / "in";
  std::string out = scratch / "out/t.png";
};

TEST_F(BadInputTest, AFolderWithoutHeightmaps) {
  writeText(scratch / "empty/notes.txt", "");
  expectEveryCommandFails(scratch / "empty", {"empty: ", "no heightmaps"});
  expectEveryCommandFails(scratch / "absent", {"absent: ", "No such file"});
}

TEST_F(BadInputTest, ADamagedLayerIsNeverSkipped) {
  const std::string whole = readText(scratch / "in/1.png");
  writeText(scratch / "in/2.png", whole.substr(0, whole.size() / 2));
  expectEveryCommandFails(in, {"2.png: ", "truncated"});
  writeText(scratch / "in/2.png", std::string(whole).replace(5000, 4, "oops"));
  expectEveryCommandFails(in, {"2.png: ", "damaged"});
  writeText(scratch / "in/2.png", "<html>");
  expectEveryCommandFails(in, {"2.png: ", "no PNG"});
  writeText(scratch / "in/2.png", "");
  expectEveryCommandFails(in, {"2.png: ", "empty"});
  fs::remove(scratch / "in/2.png");
  fs::create_symlink("gone.png", scratch / "in/2.png");
  expectEveryCommandFails(in, {"2.png: ", "No such file"});
}

TEST_F(BadInputTest, ARawFileOfImpossibleSize) {
  writeText(scratch / "in/2.r16", std::string(1001, 'x'));
  expectEveryCommandFails(in, {"2.r16: ", "1001 bytes", "--raw-size"});
}

TEST_F(BadInputTest, TooLittleMemory) {
  expectFailure({"render", in, "-o", out, "--memory", "100K"}, {"not enough", "100.0 KiB"});
  expectFailure({"build", in, "-o", scratch / "out/t.glb", "--size", "9000x9000", "--memory", "10M"},
                {"t.glb: ", "not enough", "--tiles"});
  writeText(scratch / "rough.toml", "size = [1500, 1500]\n[[layer]]\nnoise = { wavelength = 5 }");
  expectFailure({"build", scratch / "rough.toml", "-o", scratch / "out/t.stl", "--max-error", "0", "--memory", "1M"},
                {"t.stl: ", "not enough", "--tiles"});
}

TEST_F(BadInputTest, PastALimit) {
  expectFailure({"build", in, "-o", out, "--size", "1000000x1000000"}, {"1000000 x 1000000", "262144 x 262144"});
  std::string layers;
  for (std::size_t i = 0; i <= maxLayers; ++i) layers += "[[layer]]\nconstant = 1\n";
  writeText(scratch / "many.toml", layers);
  expectFailure({"build", scratch / "many.toml", "-o", out}, {"many.toml", "100000 at most"});
}

TEST_F(BadInputTest, AKeyWithoutEnd) {
  std::string key;
  for (int i = 0; i < 200'000; ++i) key += "'a'.";
  writeText(scratch / "deep.toml", key + "b = 1");
  expectFailure({"build", scratch / "deep.toml", "-o", out}, {"deep.toml: ", "1000 parts"});
}

TEST_F(BadInputTest, ANameCannotCommandTheTerminalNorForgeALine) {
  const fs::path file = scratch / "named/a\x1b[2J\xc2\x9b\nb%s{}.png";
  writeText(file, "");
  expectFailure({"info", file}, {"a?[2J??b%s{}.png: "});
  fs::copy_file(scratch / "in/1.png", file, fs::copy_options::overwrite_existing);
  const Outcome outcome = run({"build", file, "-o", scratch / "a\x1b\n.r16"});
  EXPECT_THAT(outcome.out, HasSubstr("a??.r16: "));
  EXPECT_THAT(outcome.err, HasSubstr("a?[2J??b%s{}: "));
}

TEST_F(BadInputTest, ANameThatAStackFileCannotHold) {
  for (const char* name : {"l\xe9t.png", "n\nl.png"}) {
    fs::copy_file(scratch / "in/1.png", scratch / name);
    expectFailure({"build", scratch / name, "-o", scratch / "out/t.toml"}, {"cannot name it"});
  }
}

TEST_F(BadInputTest, NowhereToKeepWhatDoesNotFit) {
  const std::vector<std::string> call{"build", in, "-o", out, "--memory", "10K"};
  expectFailure(call, {"/absent: ", "No such file", "TMPDIR"}, 1, "TMPDIR=/absent");
  expectFailure(call, {"File too large", "TMPDIR"}, 1, "ulimit -f 8;");
}

TEST_F(BadInputTest, APartThatWouldNeedTheWhole) {
  const std::string mesh = scratch / "out/t.glb";
  expectFailure({"build", in, "-o", out, "--part", "1/2"}, {"--tiles"}, 2);
  expectFailure({"build", in, "-o", out, "--part", "1/2", "--tiles", "2x2"}, {"--out-range"}, 2);
  expectFailure({"build", in, "-o", mesh, "--part", "1/2", "--tiles", "2x2"}, {"--max-error"}, 2);
  expectFailure({"build", in, "-o", mesh, "--part", "1/2", "--tiles", "2x2", "--max-error", "1", "--solid"},
                {"--solid"}, 2);
  writeRaw<float>(scratch / "hole.r32", {5, 6, 7, 8, NAN, 9, 10, 11, 12});
  expectFailure({"build", scratch / "hole.r32", "-o", out, "--part", "1/2", "--tiles", "2x2", "--out-range", "0,20"},
                {"1 void cell", "--part"});
  for (const char* share : {"0/2", "3/2", "2", "1.5/2"})
    expectFailure({"build", in, "-o", out, "--part", share}, {"--part takes"}, 2);
}

TEST_F(BadInputTest, AnUnwritableOutput) {
  expectFailure({"build", in, "-o", scratch.path() / "absent/t.png"}, {"absent/t.png: ", "no folder"});
  fs::create_directory(scratch / "folder.png");
  expectFailure({"build", in, "-o", scratch / "folder.png"}, {"folder.png: ", "cannot be written"});
  expectFailure({"build", in, "-o", out}, {"t.png: ", "File too large"}, 1, "ulimit -f 8;");
}

TEST_F(BadInputTest, AnOutputAmongTheInputs) {
  expectFailure({"build", in, "-o", scratch / "in/1.png"}, {"1.png: ", "one of the inputs"});
  expectFailure({"render", in + "/", "-o", scratch / "in/../in/new.png"}, {"new.png: ", "next run"});
  expectFailure({"build", in, "-o", scratch / "in/tiles/t.tif", "--tiles", "2x2", "--part", "1/4"}, {"next run"});
  EXPECT_EQ(run({"build", in, "-o", scratch / "in/new.png", "--exclude", "new.*"}).status, 0);
}

TEST_F(BadInputTest, ARangeThatWouldClip) {
  writeRaw<float>(scratch / "t.r32", {-3.5, 0, 0, 700.25});
  expectFailure({"build", scratch / "t.r32", "-o", out, "--out-range", "0,512"},
                {"t.png: ", "clip", "--out-range -4,701"});
}

TEST_F(BadInputTest, NothingToDrawOrWrite) {
  writeRaw<float>(scratch / "void.r32", {NAN, NAN, NAN, NAN});
  expectFailure({"build", scratch / "void.r32", "-o", out}, {"every cell is a void"});
  expectFailure({"render", scratch / "void.r32", "-o", out}, {"every cell is a void"});
  expectFailure({"render", in, "-o", out, "--size", "1x9"}, {"2 x 2"});
}

TEST_F(BadInputTest, NoOpenGl) {
  expectFailure({"render", in, "-o", out}, {"EGL"}, 1, "__EGL_VENDOR_LIBRARY_FILENAMES=/dev/null");
  expectFailure({in}, {"no window", "heightstack render"}, 1, "env -u DISPLAY -u WAYLAND_DISPLAY");
}

TEST_F(BadInputTest, AWrongCall) {
  expectFailure({"biuld", in}, {"\"biuld\" is neither"}, 2);
  expectFailure({"build", in}, {"--output"}, 2);
  expectFailure({"build", in, "-o", out, "--frobnicate"}, {"--frobnicate"}, 2);
  expectFailure({"build", in, "-o", scratch / "out/t.jpg"}, {"t.jpg: ", ".png"}, 2);
  expectFailure({"probe", in, "--at", "200,0"}, {"199,199"}, 2);
  const std::pair<std::string, std::string> wrong[] = {{"--range", "5"},     {"--range", "0,nan"}, {"--size", "0x4"},
                                                       {"--size", "4x4x4"},  {"--layers", "-1"},   {"--layout", "tree"},
                                                       {"--memory", "lots"}, {"--extent", "0"}};
  for (const auto& [option, value] : wrong)
    expectFailure({"build", in, "-o", out, option, value}, {option + " takes", value}, 2);
}

TEST_F(BadInputTest, CtrlCLeavesNoUnfinishedFile) {
  writeText(scratch / "slow.toml", "size = [20000, 20000]\n[[layer]]\nnoise = { type = 'fbm', octaves = 16 }");
  // timeout passes the signal on, and undoes the shell's ignoring of it in the background.
  const Outcome outcome = runShell("cd " + scratch.path().string() + "; timeout 100 " + programPath().string() +
                                   " build slow.toml --device cpu -o out/t.tif & until ls -A out | grep -q tmp || ! "
                                   "kill -0 $!; do sleep 0.01; done; "
                                   "kill -INT $!; wait");
  EXPECT_THAT(outcome.err, HasSubstr("interrupted"));
  EXPECT_EQ(std::distance(fs::directory_iterator(scratch / "out"), {}), 2);
}

}  // namespace
}  // namespace heightstack::test
