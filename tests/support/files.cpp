#include "tests/support/files.hpp"

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputFile.h>
#include <png.h>
#include <stb_image.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <fstream>
#include <random>
#include <sstream>

#include "app/io/open_raster.hpp"
#include "app/support/file_handle.hpp"
#include "app/support/wording.hpp"

namespace heightstack::test {

Scratch::Scratch() : path_(fs::temp_directory_path() / ("heightstack-test-" + std::to_string(std::random_device()()))) {
  create_directory(path_);
}

Scratch::~Scratch() {
  std::error_code ignored;
  remove_all(path_, ignored);
}

fs::path Scratch::operator/(const fs::path& name) const {
  create_directories((path_ / name).parent_path());
  return path_ / name;
}

void writeText(const fs::path& path, std::string_view bytes) { std::ofstream(path, std::ios::binary) << bytes; }

std::string readText(const fs::path& path) {
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return bytes.str();
}

Image Image::of(Size size, int depth, const std::function<int(int, int)>& sampleAt, int channels) {
  Image image{size, depth, channels};
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) image.samples.insert(image.samples.end(), channels, sampleAt(x, y));
  }
  return image;
}

Image Image::rough(Size size, int depth, unsigned seed, int channels) {
  std::mt19937 random(seed);
  const int levels = 1 << depth;
  const auto sampleAt = [&](int x, int y) {
    const double hill = 0.4 + 0.35 * std::sin(0.11 * x + seed) * std::cos(0.07 * y);
    return static_cast<int>(random() % 16 == 0 ? random() % levels : levels * hill + random() % (levels / 40));
  };
  Image image = of(size, depth, sampleAt, channels);
  for (std::size_t i = channels - 1; channels % 2 == 0 && i < image.samples.size(); i += channels) {
    image.samples[i] = random() % levels;
  }
  return image;
}

std::vector<float> Image::channel(int index) const {
  std::vector<float> values;
  for (std::size_t i = index; i < samples.size(); i += channels) values.push_back(samples[i]);
  return values;
}

void writePngFile(const fs::path& path, const Image& image, PngOptions options) {
  const FileHandle file(std::fopen(path.c_str(), "wb"));
  png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
  png_infop info = png_create_info_struct(png);
  png_init_io(png, file.get());
  png_set_compression_level(png, 1);
  constexpr int colourTypes[] = {PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GA, PNG_COLOR_TYPE_RGB, PNG_COLOR_TYPE_RGBA};
  png_set_IHDR(png, info, image.size.width, image.size.height, image.depth, colourTypes[image.channels - 1],
               options.interlaced ? PNG_INTERLACE_ADAM7 : PNG_INTERLACE_NONE, 0, 0);
  png_set_gAMA(png, info, 0.45455);
  png_set_filter(png, 0, PNG_ALL_FILTERS);
  png_write_info(png, info);
  png_set_swap(png);

  const std::vector<std::uint8_t> narrow = image.bytes();
  const std::size_t rowSamples = static_cast<std::size_t>(image.size.width) * image.channels;
  // libpng keeps what a change of filter needs only once it has written a row, and only for images of some width.
  const bool canChoose = image.size.width > 1 && !options.interlaced;
  std::mt19937 random(1);
  for (int pass = png_set_interlace_handling(png); pass > 0; --pass) {
    for (int y = 0; y < image.size.height; ++y) {
      if (y > 0 && canChoose)
        png_set_filter(png, 0, PNG_FILTER_NONE << (options.filter >= 0 ? options.filter : random() % 5));
      png_write_row(png, image.depth == 8 ? &narrow[y * rowSamples]
                                          : reinterpret_cast<png_const_bytep>(&image.samples[y * rowSamples]));
    }
  }
  png_write_end(png, info);
  png_destroy_write_struct(&png, &info);
}

Image readPngFile(const fs::path& path) {
  Image image{.depth = stbi_is_16_bit(path.c_str()) != 0 ? 16 : 8};
  stbi_us* samples = stbi_load_16(path.c_str(), &image.size.width, &image.size.height, &image.channels, 0);
  if (samples == nullptr) throw std::runtime_error("stb_image cannot read " + path.string());
  image.samples.assign(samples, samples + image.size.cells() * image.channels);
  stbi_image_free(samples);
  for (std::uint16_t& sample : image.samples) sample >>= 16 - image.depth;
  return image;
}

std::vector<float> readExrFile(const fs::path& path, const char* channel) {
  Imf::InputFile file(path.c_str());
  const Imath::Box2i window = file.header().dataWindow();
  std::vector<float> samples(Size{window.max.x + 1, window.max.y + 1}.cells());
  EXPECT_NE(file.header().channels().findChannel(channel), nullptr);
  Imf::FrameBuffer frame;
  frame.insert(channel, Imf::Slice::Make(Imf::FLOAT, samples.data(), window));
  file.setFrameBuffer(frame);
  file.readPixels(0, window.max.y);
  return samples;
}

std::vector<std::vector<float>> planesOf(RasterReader& reader) {
  const Size size = reader.header().size;
  std::vector planes(reader.header().planeCount(), std::vector<float>(size.cells()));
  forEachBand(reader, [&](int firstRow, Planes band) {
    for (std::size_t i = 0; i < band.size(); ++i) {
      const Rows whole{reinterpret_cast<std::byte*>(planes[i].data()), size, SampleType::f32,
                       size.width * sizeof(float)};
      copySamples(band[i], whole.band(firstRow, band[i].size.height));
    }
  });
  return planes;
}

std::vector<std::vector<float>> planesOf(const fs::path& path, const ReadHints& hints) {
  return planesOf(*openRaster(path, hints));
}

std::string failureOf(const std::function<void()>& action) {
  try {
    action();
    return "";
  } catch (const std::exception& failure) {
    return wordedAsOptions(failure.what());
  }
}

}  // namespace heightstack::test
