#include "app/render/drape.hpp"

#include <tbb/parallel_for.h>
#include <algorithm>
#include <bit>
#include <glm/glm.hpp>
#include <glm/gtc/color_space.hpp>

#include "app/gis/reproject.hpp"
#include "app/io/open_raster.hpp"
#include "app/raster/warp_grid.hpp"
#include "app/support/errors.hpp"
#include "app/terrain/plan.hpp"

namespace heightstack {
namespace {

/// Copies every `step`th sample of a row into one channel of some pixels.
void takeChannel(const RasterHeader& header, const Rows& plane, int row, int step, std::span<glm::u8vec4> pixels,
                 int channel) {
  withSampleType(header.type, [&]<class Sample>(Sample) {
    const Sample* samples = plane.row<Sample>(row);
    for (std::size_t x = 0; x < pixels.size(); ++x) {
      pixels[x][channel] =
          static_cast<std::uint8_t>(std::clamp(std::fmax(samples[x * step], 0) * 255 / header.white + 0.5, 0.0, 255.0));
    }
  });
}

/// Makes pixels transparent where every channel is a void, as in the collar of an orthophoto.
void clearVoids(const RasterHeader& header, Planes planes, int row, int step, std::span<glm::u8vec4> pixels) {
  if (!header.meaning.voidCode && header.type != SampleType::f32) return;
  withSampleType(header.type, [&]<class Sample>(Sample) {
    for (std::size_t x = 0; x < pixels.size(); ++x) {
      const auto isVoid = [&](const Rows& plane) {
        const float sample = plane.row<Sample>(row)[x * step];
        return std::isnan(sample) || sample == header.meaning.voidCode;
      };
      if (std::ranges::all_of(planes.first(header.hasColour ? 3 : 1), isVoid)) pixels[x].a = 0;
    }
  });
}

/// Samples the image bilinearly, counting from the centre of its first pixel. It is transparent outside its edges.
glm::u8vec4 pixelAt(const DrapeImage& image, glm::vec2 place) {
  const glm::vec2 last(image.size.width - 1, image.size.height - 1);
  if (glm::any(glm::lessThan(place, glm::vec2(-0.5f))) || glm::any(glm::greaterThan(place, last + 0.5f))) return {};
  place = glm::clamp(place, glm::vec2(0), last);
  const glm::ivec2 low(place);
  const glm::ivec2 high = glm::min(low + 1, glm::ivec2(last));
  const auto at = [&](int x, int y) { return glm::vec4(image.pixels[Size{image.size.width, y}.cells() + x]); };
  const glm::vec2 t = place - glm::vec2(low);
  return glm::mix(glm::mix(at(low.x, low.y), at(high.x, low.y), t.x),
                  glm::mix(at(low.x, high.y), at(high.x, high.y), t.x), t.y) +
         0.5f;
}

/// Every OpenGL 4.5 driver supports a texture of this size.
constexpr int largestDrape = 16384;

}  // namespace

DrapeImage DrapeImage::read(const std::filesystem::path& path) {
  const ReaderPointer reader = openPicture(path);
  const RasterHeader& header = reader->header();
  if (header.biased || (header.type == SampleType::f32 && header.white != whiteOf(SampleType::u8) &&
                        header.white != whiteOf(SampleType::u16))) {
    throw FileError(path, "it holds heights, and a drape is a picture of 8 or 16 bits, such as a PNG, JPEG or TIFF");
  }

  const int step = divideUp(std::max(header.size.width, header.size.height), largestDrape);
  DrapeImage image{.size = {divideUp(header.size.width, step), divideUp(header.size.height, step)}, .file = path};
  if (header.georeference && !liesAtOrigin(header)) {
    Georeference& place = image.place.emplace(header.place());
    place.transform = place.transform.from({0.5 - step / 2.0, 0.5 - step / 2.0});
    for (const int term : {1, 2, 4, 5}) place.transform.terms[term] *= step;
  }
  image.pixels.assign(image.size.cells(), glm::u8vec4(255));
  forEachBand(*reader, [&](int firstRow, Planes planes) {
    for (int row = roundUp(firstRow, step); row < firstRow + planes[0].size.height; row += step) {
      const std::span pixels =
          std::span(image.pixels).subspan(Size{image.size.width, row / step}.cells(), image.size.width);
      for (int i = 0; i < 3; ++i)
        takeChannel(header, planes[header.hasColour ? i : 0], row - firstRow, step, pixels, i);
      if (header.hasAlpha) takeChannel(header, planes.back(), row - firstRow, step, pixels, 3);
      clearVoids(header, planes, row - firstRow, step, pixels);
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

DrapeImage DrapeImage::placedOn(const GridSpec& gridSpec) const {
  if (!place || !gridSpec.place) return *this;
  const Size grid = gridSpec.grid.size;
  // The grid is projected onto the picture first, since a large picture may exceed the grid's projection.
  const Box whole = Box::of(grid);
  const Box underGrid = footprintOn(*place, size, *gridSpec.place, grid);
  const bool isLarger = underGrid.area() > 0 && underGrid.area() < Box::of(size).area();
  if (isLarger && underGrid.intersection(Box::of(size)).empty())
    throw FileError(file, "the drape lies wholly outside the terrain");
  const Box cells = isLarger ? whole : footprintOn(*gridSpec.place, grid, *place, size).intersection(whole);
  if (cells.empty()) throw FileError(file, "the drape lies wholly outside the terrain");

  RasterHeader header;
  header.size = size;
  header.georeference = place;
  const Point span = spanOf(header, *gridSpec.place, grid);
  const auto sideFor = [](double length) {
    return static_cast<int>(std::clamp<double>(std::round(std::fmax(length, 1)), 1, largestDrape));
  };
  DrapeImage placed{.size = {sideFor(cells.width() * span.x), sideFor(cells.height() * span.y)},
                    .share = {{cells.low.x / grid.width, cells.low.y / grid.height},
                              {cells.high.x / grid.width, cells.high.y / grid.height}}};
  placed.pixels.resize(placed.size.cells());
  const Affine& transform = gridSpec.place->transform;
  const Georeference target{
      Affine::northUp(transform(cells.low), transform.cellWidth() * cells.width() / placed.size.width,
                      transform.cellHeight() * cells.height() / placed.size.height),
      gridSpec.place->crs};
  const WarpGrid warpGrid(placed.size, size, cellMapping(target, *place, size), Rect::of(placed.size));
  tbb::parallel_for(std::size_t{0}, warpGrid.blocks().size(), [&](std::size_t i) {
    const WarpGrid::Block& block = warpGrid.blocks()[i];
    std::array<float, WarpGrid::blockSide> x{};
    std::array<float, WarpGrid::blockSide> y{};
    for (int row = block.cells.top; row < block.cells.bottom && !block.sourceCells.empty(); ++row) {
      warpGrid.locate(block, row, x.data(), y.data());
      for (int n = 0; n < block.cells.size().width; ++n) {
        placed.pixels[Size{placed.size.width, row}.cells() + block.cells.left + n] =
            pixelAt(*this, glm::vec2(x[n], y[n]) + glm::vec2(block.sourceCells.left, block.sourceCells.top));
      }
    }
  });
  return placed;
}

Drape::Drape(const DrapeImage& image)
    : share_(image.share),
      isOpaque_(share_.area() > 0.999 &&
                std::ranges::all_of(image.pixels, [](glm::u8vec4 pixel) { return pixel.a == 255; })) {
  const auto [width, height] = image.size;
  const int levels = std::bit_width(static_cast<unsigned>(std::max(width, height)));
  texture_ = gl::makeTexture(image.size, GL_SRGB8_ALPHA8, levels);
  glTextureSubImage2D(texture(), 0, 0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, image.pixels.data());
  glGenerateTextureMipmap(texture());
  gl::check("take the draped picture");
}

}  // namespace heightstack
