// What `cmake --install` gives, from another folder and to another project.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include "tests/support/files.hpp"
#include "tests/support/program.hpp"

namespace heightstack::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class InstallTest : public testing::Test {
 protected:
  void SetUp() override {
#ifdef HEIGHTSTACK_SANITIZED
    GTEST_SKIP() << "a sanitized build is not for installing";
#endif
    ASSERT_EQ(shell("cmake --install " + programPath().parent_path().string() + " --prefix first; mv first usr").err,
              "");
  }

  Outcome shell(const std::string& line) const { return runShell("cd " + scratch.path().string() + " && " + line); }

  Scratch scratch;
};

TEST_F(InstallTest, TheProgramFindsItsOwnFilesAndTheManPageHasItsOptions) {
  EXPECT_EQ(shell("usr/bin/heightstack build usr/share/heightstack/sample/stack.toml -o t.png").status, 0);
  EXPECT_EQ(shell("usr/bin/heightstack doctor | grep GDAL").out,
            shell(programPath().string() + " doctor | grep GDAL").out);
  EXPECT_THAT(readText(scratch / "usr/share/man/man1/heightstack.1"),
              AllOf(HasSubstr(".SS doctor"), HasSubstr(".TP\n.B \\-\\-part I/N\nWrite only")));
  const Outcome entry = shell("desktop-file-validate usr/share/applications/heightstack.desktop");
  EXPECT_EQ(entry.out + entry.err, "");
  EXPECT_TRUE(exists(scratch / "usr/share/icons/hicolor/scalable/apps/heightstack.svg"));
}

TEST_F(InstallTest, AnotherProjectBuildsTheExampleAndRunsItOnAGpu) {
  if (HEIGHTSTACK_HAS_CUDA == 0) GTEST_SKIP() << "no CUDA Toolkit";
  const Outcome built = shell(
      "cmake -S usr/share/doc/heightstack/examples/own_buffers -B example -DCMAKE_PREFIX_PATH=$PWD/usr && "
      "cmake --build example");
  ASSERT_EQ(built.status, 0) << built.out << built.err;
  const Outcome ran = shell("example/own_buffers");
  if (ran.status == 77 && std::getenv("HEIGHTSTACK_TEST_CUDA") == nullptr)
    GTEST_SKIP() << "it builds, but no GPU runs it";
  EXPECT_EQ(ran.out, "200 m\n");
}

}  // namespace
}  // namespace heightstack::test
