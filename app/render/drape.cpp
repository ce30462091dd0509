#include "app/render/drape.hpp"

#include <algorithm>
#include <bit>
#include <glm/glm.hpp>
#include <glm/gtc/color_space.hpp>

#include "app/io/formats.hpp"
#include "app/support/errors.hpp"

namespace heightstack {
namespace {

/// Copies every `step`th sample of a row into one channel of some pixels.
void takeChannel(const RasterHeader& header, const Rows& plane, int row, int step, std::span<glm::u8vec4> pixels,
                 int channel) {
  withSampleType(header.type, [&]<class Sample>(Sample) {
    const Sample* samples = plane.row<Sample>(row);
    for (std::size_t x = 0; x < pixels.size(); ++x) {
      pixels[x][channel] = static_cast<std::uint8_t>(std::min(samples[x * step] * 255 / header.white + 0.5, 255.0));
    }
  });
}

}  // namespace

DrapeImage DrapeImage::read(const std::filesystem::path& path) {
  InputFile file(path);
  const InputFormat& format = inputFormatOf(file);
  const ReaderPointer reader = format.open({std::move(file)});
  const RasterHeader& header = reader->header();
  if (header.type == SampleType::f32 || header.biased) {
    throw FileError(path, "it holds heights, and a drape is a picture of 8 or 16 bits, such as a PNG, JPEG or TIFF");
  }

  const int step = divideUp(std::max(header.size.width, header.size.height), 16384);
  DrapeImage image{{divideUp(header.size.width, step), divideUp(header.size.height, step)}};
  image.pixels.assign(image.size.cells(), glm::u8vec4(255));
  forEachBand(*reader, [&](int firstRow, Planes planes) {
    for (int row = roundUp(firstRow, step); row < firstRow + planes[0].size.height; row += step) {
      const std::span pixels =
          std::span(image.pixels).subspan(Size{image.size.width, row / step}.cells(), image.size.width);
      for (int i = 0; i < 3; ++i)
        takeChannel(header, planes[header.hasColour ? i : 0], row - firstRow, step, pixels, i);
      if (header.hasAlpha) takeChannel(header, planes.back(), row - firstRow, step, pixels, 3);
    }
  });
  for (glm::u8vec4& pixel : image.pixels) {
    if (pixel.a == 255) continue;
    const glm::vec4 shares = glm::vec4(pixel) / 255.0f;
    const glm::vec3 light = pixel.a == 0 ? glm::vec3(0) : glm::convertSRGBToLinear(glm::vec3(shares)) * shares.a;
    pixel = {glm::u8vec3(glm::convertLinearToSRGB(light) * 255.0f + 0.5f), pixel.a};
  }
  return image;
}

Drape::Drape(const DrapeImage& image)
    : isOpaque_(std::ranges::all_of(image.pixels, [](glm::u8vec4 pixel) { return pixel.a == 255; })) {
  const auto [width, height] = image.size;
  const auto levels = static_cast<int>(std::bit_width(static_cast<unsigned>(std::max(width, height))));
  texture_ = gl::makeTexture(image.size, GL_SRGB8_ALPHA8, levels);
  glTextureSubImage2D(texture(), 0, 0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, image.pixels.data());
  glGenerateTextureMipmap(texture());
  gl::check("take the draped picture");
}

}  // namespace heightstack
