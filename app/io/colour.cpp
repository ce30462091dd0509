#include "app/io/colour.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <type_traits>
#include <utility>

#include "app/support/errors.hpp"

namespace heightstack {
namespace {

template <class Sample>
bool isGreyRow(const RasterHeader& header, Planes colour, int row) {
  const Sample* red = colour[0].row<Sample>(row);
  const Sample* green = colour[1].row<Sample>(row);
  const Sample* blue = colour[2].row<Sample>(row);
  const Sample* alpha = colour.back().row<Sample>(row);
  const auto allowed = static_cast<Sample>(0.04 * header.white);
  const bool opaque = !header.hasAlpha;
  const int width = colour[0].size.width;
  std::uint8_t coloured = 0;
  for (int x = 0; x < width; ++x) {
    const Sample spread = std::max(std::max(red[x], green[x]), blue[x]) - std::min(std::min(red[x], green[x]), blue[x]);
    // Floats in metres have no full scale, so their tolerance follows their own size.
    const bool beyond =
        spread > (std::is_integral_v<Sample> ? allowed
                                             : std::max<Sample>(allowed, 0.04f * std::abs(static_cast<float>(red[x]))));
    // Paint programs leave any colour under transparent pixels.
    coloured |= static_cast<int>(beyond) & (static_cast<int>(opaque) | static_cast<int>(alpha[x] != 0));
  }
  return coloured == 0;
}

std::optional<int> firstRowInColour(const RasterHeader& header, Planes colour) {
  for (int row = 0; row < colour[0].size.height; ++row) {
    if (!withSampleType(header.type, [&]<class Sample>(Sample) { return isGreyRow<Sample>(header, colour, row); }))
      return row;
  }
  return std::nullopt;
}

class GreyReader final : public RasterReader {
 public:
  GreyReader(ReaderPointer colour, std::filesystem::path path) : colour_(std::move(colour)), path_(std::move(path)) {
    header_ = colour_->header();
    header_.hasColour = false;
  }

  void read(int firstRow, Planes planes) override {
    std::vector<Rows> colour = spare_.bufferFor(colour_->header(), planes[0].size.height);
    colour.front() = planes[0];
    if (header_.hasAlpha) colour.back() = planes[1];
    colour_->read(firstRow, colour);
    if (const std::optional<int> row = firstRowInColour(colour_->header(), colour)) {
      throw FileError(
          path_,
          fmt::format("it is a picture in colour (see row {}), not a grey heightmap; if its colours encode heights, "
                      "give ⟨encoding⟩ terrain-rgb or terrarium; or choose its channel in a stack file, or leave it "
                      "out with ⟨exclude⟩",
                      firstRow + *row));
    }
  }

 private:
  ReaderPointer colour_;
  std::filesystem::path path_;
  PlaneBuffer spare_;
};

class ChannelReader final : public CellwiseReader {
 public:
  ChannelReader(ReaderPointer source, int plane) : CellwiseReader(std::move(source)), plane_(plane) {
    header_.hasColour = header_.hasAlpha = false;
  }

  void read(int firstRow, Planes planes) override {
    std::vector<Rows> all = spare_.bufferFor(source_->header(), planes[0].size.height);
    all[plane_] = planes[0];
    source_->read(firstRow, all);
  }

 private:
  int plane_;
  PlaneBuffer spare_;
};

class EncodedReader final : public RasterReader {
 public:
  EncodedReader(ReaderPointer colour, Encoding encoding) : colour_(std::move(colour)), encoding_(encoding) {
    header_ = colour_->header();
    header_.depth = encoding == Encoding::terrarium ? "Terrarium" : "Terrain-RGB";
    header_.hasColour = false;
    header_.type = SampleType::f32;
    header_.kind = RasterKind::measured;
    header_.meaning = {};
    header_.unit = {.isKnown = true};
    header_.isPremultiplied = false;
  }

  void read(int firstRow, Planes planes) override {
    const std::vector<Rows> colour = spare_.bufferFor(colour_->header(), planes[0].size.height);
    colour_->read(firstRow, colour);
    if (header_.hasAlpha) copySamples(colour.back(), planes[1]);
    // Both encodings count 24-bit steps up from a fixed depth. Dividing rounds once, and multiplying by 0.1 would round
    // twice.
    const int zero = encoding_ == Encoding::terrarium ? 32768 * 256 : 100000;
    const float stepsPerMetre = encoding_ == Encoding::terrarium ? 256 : 10;
    const int width = header_.size.width;
    for (int y = 0; y < planes[0].size.height; ++y) {
      const auto* red = colour[0].row<std::uint8_t>(y);
      const auto* green = colour[1].row<std::uint8_t>(y);
      const auto* blue = colour[2].row<std::uint8_t>(y);
      auto* heights = planes[0].row<float>(y);
      for (int x = 0; x < width; ++x)
        heights[x] = static_cast<float>((red[x] << 16 | green[x] << 8 | blue[x]) - zero) / stepsPerMetre;
    }
  }

 private:
  ReaderPointer colour_;
  Encoding encoding_;
  PlaneBuffer spare_;
};

}  // namespace

bool isGrey(RasterReader& colour) {
  const RasterHeader& header = colour.header();
  PlaneBuffer buffer;
  for (int first = 0; first < header.size.height; first += bandRowsOf(header)) {
    const std::vector<Rows> band = buffer.bufferFor(header, std::min(bandRowsOf(header), header.size.height - first));
    colour.read(first, band);
    if (firstRowInColour(header, band)) return false;
  }
  return true;
}

ReaderPointer asGrey(ReaderPointer colour, std::filesystem::path path) {
  return std::make_unique<GreyReader>(std::move(colour), std::move(path));
}

ReaderPointer channelOf(ReaderPointer source, Channel channel, const std::filesystem::path& path) {
  const RasterHeader& header = source->header();
  if (channel == Channel::alpha && !header.hasAlpha) throw FileError(path, "it has no alpha channel");
  const int colour = header.hasColour ? static_cast<int>(channel) : 0;
  const int plane = channel == Channel::alpha ? header.planeCount() - 1 : colour;
  return std::make_unique<ChannelReader>(std::move(source), plane);
}

ReaderPointer decoded(ReaderPointer colour, Encoding encoding) {
  return std::make_unique<EncodedReader>(std::move(colour), encoding);
}

}  // namespace heightstack
