// The examples of the README and the manual, run as they stand.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cmath>
#include <nlohmann/json.hpp>
#include <sstream>

#include "app/support/text.hpp"
#include "tests/support/gdal_tools.hpp"

namespace heightstack::test {
namespace {

struct Example {
  std::string language;
  std::string text;
};

std::vector<fs::path> manualPages() {
  std::vector<fs::path> pages{HEIGHTSTACK_SOURCE "/README.md"};
  for (const fs::path& file : fs::directory_iterator(HEIGHTSTACK_SOURCE "/docs")) {
    if (file.extension() == ".md") pages.push_back(file);
  }
  return pages;
}

std::vector<Example> examplesIn(const fs::path& page) {
  std::vector<Example> examples;
  std::istringstream lines(readText(page));
  bool isWithin = false;
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("```") && !std::exchange(isWithin, !isWithin)) examples.push_back({line.substr(3)});
    if (isWithin && !line.starts_with("```")) examples.back().text += line + "\n";
  }
  return examples;
}

class ManualTest : public GdalTest {
 protected:
  /// Small stand-ins for the files that the examples name.
  void writeFiles() const {
    const auto hills = [](Point at) { return 500 + 90 * std::sin(at.x / 900) * std::cos(at.y / 700); };
    writeGrid("dem.tif", {{60, 50}, {400'000, 5'000'000}, 200}, hills);
    writeGrid("survey.tif", {{20, 20}, {404'000, 4'996'000}, 100}, hills);
    writePngFile(scratch / "base.png", Image::rough({65, 65}, 16, 1));
    shell(
        "mkdir my_layers stamps horizons glacier srtm_tiles; cp dem.tif 2019.tif; cp dem.tif 2024.tif;"
        "for to in my_layers/1.png my_layers/2.png rock.png; do cp base.png $to; done;"
        "for to in horizons/1 horizons/2 glacier/1_surface glacier/2_ice_thickness srtm_tiles/1; do cp dem.tif $to.tif;"
        "done; ln -s " +
        (programPath().parent_path() / "share/heightstack/sample").string() + " sample");
    report("build base.png -o stamps/volcano.exr");
    shell("gdaltindex -f GeoJSON county.geojson survey.tif");
    for (const char* name : {"land.toml", "island.toml", "county.toml"})
      writeText(scratch / name, "[[layer]]\nfile = 'dem.tif'\n[[output]]\nfile = 'export/t.png'");
  }

  /// Windows, and the scripts that build and time the program, have tests of their own. Pictures are drawn small.
  void runScript(const std::string& script) const {
    writeText(scratch / "bin/heightstack",
              fmt::format("#!/bin/sh\ncase $1 in build|info|probe|doctor) exec {0} \"$@\";;\n"
                          "render) exec {0} \"$@\" --image-size 64x48 --frames 1;; esac\n",
                          programPath().string()));
    writeText(scratch / "example.sh", script);
    shell(
        "rm -rf tiles; chmod +x bin/*; mkdir -p scripts; cp bin/heightstack scripts/run;"
        "for other in test bench fuzz package; do ln -sf /bin/true scripts/$other; done;"
        "PATH=$PWD/bin:$PATH PARALLEL_HOME=. SLURM_ARRAY_TASK_ID=1 sh -e example.sh");
  }

  /// Says whether it is of a kind that can be tried. A stack file that starts with its name is kept under that.
  bool attempt(const Example& example) const {
    const auto& [language, text] = example;
    const bool isNamed = text.starts_with("# ");
    if (language == "sh") runScript(text);
    if (language == "toml") writeText(scratch / (isNamed ? text.substr(2, text.find('\n') - 2) : "part.toml"), text);
    if (language == "toml" && !isNamed)
      shell("cat part.toml >>patch.toml; " + programPath().string() + " info patch.toml");
    if (language == "json") writeText(scratch / "base.png.json", text);
    if (language == "json") report("info base.png");
    if (language == "cpp") {
      EXPECT_EQ(text, readText(HEIGHTSTACK_SOURCE "/examples/own_buffers/main.cpp"));
    }
    return !language.empty();
  }
};

TEST_F(ManualTest, EveryExampleWorks) {
  writeFiles();
  int tried = 0;
  for (const fs::path& page : manualPages()) {
    for (const Example& example : examplesIn(page))
      EXPECT_EQ(failureOf([&] { tried += static_cast<int>(attempt(example)); }), "") << page << "\n" << example.text;
  }
  EXPECT_GT(tried, 15);
}

TEST_F(ManualTest, NamesEveryOption) {
  std::string manual;
  for (const fs::path& page : manualPages()) manual += readText(page);
  for (const char* command : {"build", "render", "probe"}) {
    const std::string options =
        shell(programPath().string() + " " + command + " --help | grep -o '^  --[a-z-]*' | xargs");
    for (const std::string_view option : wordsIn(std::string_view(options).substr(0, options.size() - 1)))
      EXPECT_NE(manual.find(option), std::string::npos) << option;
  }
}

}  // namespace
}  // namespace heightstack::test
