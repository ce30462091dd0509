// Files for tests, written by other libraries than the ones under test.
#pragma once

#include <gtest/gtest.h>

#include <cstdint>
#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "app/raster/reader.hpp"
#include "app/stack/stack.hpp"

namespace heightstack::test {

namespace fs = std::filesystem;

/// An empty folder that is removed when this object is destroyed.
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  /// Returns a path in the folder, and creates the folders above it.
  fs::path operator/(const fs::path& name) const;
  const fs::path& path() const { return path_; }

 private:
  fs::path path_;
};

void writeText(const fs::path& path, std::string_view bytes);
std::string readText(const fs::path& path);

template <class Sample>
void writeRaw(const fs::path& path, const std::vector<Sample>& samples) {
  writeText(path, {reinterpret_cast<const char*>(samples.data()), samples.size() * sizeof(Sample)});
}

template <class Sample>
std::vector<Sample> readRaw(const fs::path& path) {
  const std::string bytes = readText(path);
  const auto* first = reinterpret_cast<const Sample*>(bytes.data());
  return {std::from_range, std::span(first, bytes.size() / sizeof(Sample))};
}

/// An image with interleaved channels: grey, grey and alpha, RGB, or RGBA.
struct Image {
  Size size;
  int depth = 16;
  int channels = 1;
  std::vector<std::uint16_t> samples;

  /// Every channel of a pixel gets `sampleAt(column, row)`.
  static Image of(Size size, int depth, const std::function<int(int, int)>& sampleAt, int channels = 1);
  /// Returns noisy hills, which exercise every branch of the PNG filters. Colour channels agree.
  static Image rough(Size size, int depth, unsigned seed, int channels = 1);

  std::vector<std::uint8_t> bytes() const { return {samples.begin(), samples.end()}; }
  std::vector<float> channel(int index) const;
};

struct PngOptions {
  bool interlaced = false;
  int filter = -1;  ///< The PNG filter from 0 to 4, or -1 for a random one on each row.
};

void writePngFile(const fs::path& path, const Image& image, PngOptions options = {});
/// Decodes a PNG with stb_image.
Image readPngFile(const fs::path& path);
/// Reads one channel with OpenEXR.
std::vector<float> readExrFile(const fs::path& path, const char* channel);

/// Returns each plane of a file, as the program reads it.
std::vector<std::vector<float>> planesOf(RasterReader& reader);
std::vector<std::vector<float>> planesOf(const fs::path& path, const ReadHints& hints = {});

/// Returns the message of what `action` throws, or nothing.
std::string failureOf(const std::function<void()>& action);

}  // namespace heightstack::test
