#include "app/io/formats/raw_layout.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <vector>

#include "app/io/formats/byte_order.hpp"
#include "app/support/system.hpp"
#include "app/support/text.hpp"

namespace heightstack {
namespace {

/// The sample types that a file of this name may hold, the usual one first.
std::vector<SampleType> typesFor(const std::filesystem::path& path) {
  const std::string extension = extensionOf(path);
  if (extension == ".r16") return {SampleType::u16};
  if (extension == ".r32") return {SampleType::f32};
  return {SampleType::u16, SampleType::u8, SampleType::f32};
}

/// Unreal, and the programs that export for it, put a RAW file's size in `NAME.json`.
std::optional<Size> sizeForUnreal(const std::filesystem::path& raw) {
  const std::filesystem::path path = std::filesystem::path(raw).replace_extension(".json");
  if (std::error_code absent; !is_regular_file(path, absent)) return std::nullopt;
  const auto json = nlohmann::json::parse(InputFile(path).head(1 << 16), nullptr, false, true);
  const auto has = [&](const char* key) { return json.contains(key) && json[key].is_number_integer(); };
  if (!has("width") || !has("height") || !(has("bpp") || has("bbp"))) return std::nullopt;
  return checkedSize(path, json["width"], json["height"]);
}

std::vector<RawLayout> layoutsThatFit(const InputFile& file, std::optional<Size> given,
                                      std::optional<std::endian> order) {
  const std::vector<SampleType> types = typesFor(file.path());
  std::vector<RawLayout> layouts;
  for (const SampleType type : types) {
    const std::int64_t side = std::llround(std::sqrt(static_cast<double>(file.size()) / bytesOf(type)));
    const Size size =
        given ? *given : checkedSize(file.path(), std::max<std::int64_t>(side, 1), std::max<std::int64_t>(side, 1));
    if (size.cells() * bytesOf(type) != file.size()) continue;
    layouts.push_back({size, type, order.value_or(std::endian::little)});
    if (!order && type != SampleType::u8) layouts.push_back({size, type, std::endian::big});
  }
  if (!layouts.empty()) return layouts;
  const std::size_t bytes = bytesOf(types[0]);
  if (given) {
    file.fail(
        fmt::format("it has {} bytes, but {} x {} samples of {} bits take {}; it is truncated, or the size in "
                    "--raw-size or its sidecar is wrong",
                    file.size(), given->width, given->height, 8 * bytes, given->cells() * bytes));
  }
  file.fail(fmt::format("its {} bytes are no square of {}-bit samples; it is truncated, or needs --raw-size WxH",
                        file.size(), 8 * bytes));
}

/// Some samples of one row, from `left` on.
std::vector<float> samplesAt(const InputFile& file, const RawLayout& layout, int left, int row, int count) {
  const Raster stored({count, 1}, layout.type);
  file.readAt((Size{layout.size.width, row}.cells() + left) * bytesOf(layout.type),
              {stored.rows().data, stored.rows().rowBytes()});
  if (layout.order != std::endian::native && layout.type != SampleType::u8) swapBytes(stored.rows());
  std::vector<float> values(count);
  copySamples(stored.rows(), rowOver(values));
  return values;
}

/// Floats that are read from the wrong bytes mostly have absurd exponents. Files mark voids with the largest of all.
bool isAbsurd(float value) {
  const float size = std::abs(value);
  return (size > 0 && size < 1e-20f) || (size > 1e12f && size < 1e30f);
}

struct Roughness {
  int rough = 0;
  int tried = 0;

  double share() const { return (rough + 1.0) / (tried + 2); }
};

/// Counts how often a sample differs more from a neighbour than from a distant sample. Noise does so half of the time,
/// and terrain seldom, whatever its scale.
Roughness roughnessOf(const InputFile& file, const RawLayout& layout) {
  constexpr int mostRows = 32;
  constexpr int mostColumns = 1024;
  const auto [width, height] = layout.size;
  const int rows = std::min(mostRows, height - 1);
  const int columns = std::min(mostColumns, width);
  Roughness roughness;
  for (int i = 0; i < rows; ++i) {
    const int row = static_cast<int>((2 * i + 1LL) * (height - 1) / (2 * rows));
    const int left = static_cast<int>(i * 13 % mostRows * std::int64_t{width - columns} / mostRows);
    const std::vector<float> here = samplesAt(file, layout, left, row, columns);
    const std::vector<float> below = samplesAt(file, layout, left, row + 1, columns);
    const std::vector<float> far = samplesAt(file, layout, left, (row + height / 3) % height, columns);
    for (int x = 0; x + 1 < columns; ++x) {
      const float distant = std::abs(far[(x + columns / 3) % columns] - here[x]);
      for (const float near : {here[x + 1], below[x]})
        roughness.rough += isAbsurd(here[x]) || std::abs(near - here[x]) > distant ? 1 : 0;
      roughness.tried += 2;
    }
  }
  return roughness;
}

std::string describe(const RawLayout& layout) {
  return fmt::format(
      "{} x {} {}{}", layout.size.width, layout.size.height,
      layout.order == std::endian::big && layout.type != SampleType::u8 ? "big-endian " : "",
      layout.type == SampleType::f32 ? "floats" : fmt::format("samples of {} bits", 8 * bytesOf(layout.type)));
}

}  // namespace

RawLayout rawLayoutOf(const Source& source) {
  const InputFile& file = source.file;
  const Sidecar sidecar = source.sidecar.value_or(Sidecar{});
  std::optional<Size> size = source.hints.rawSize ? source.hints.rawSize : sidecar.size;
  if (!size) size = sizeForUnreal(file.path());
  // A sidecar that this program wrote has its format's version, and leaves the usual order unsaid.
  std::optional<std::endian> order = source.hints.byteOrder ? source.hints.byteOrder : sidecar.byteOrder;
  if (!order && sidecar.hasVersion && sidecar.size && sidecar.cellSize) order = std::endian::little;
  const std::vector<RawLayout> layouts = layoutsThatFit(file, size, order);
  RawLayout usual = layouts.front();
  if (!size && usual.type == SampleType::u8)
    usual.assumption = fmt::format("it is taken as {}; --raw-size says otherwise", describe(usual));
  if (layouts.size() == 1) return usual;

  std::vector<Roughness> measured(layouts.size());
  std::ranges::transform(layouts, measured.begin(), [&](const RawLayout& layout) { return roughnessOf(file, layout); });
  // A few rough samples are no evidence.
  constexpr int leastEvidence = 24;
  if (measured.front().rough < leastEvidence) return usual;
  const auto smoothest = std::ranges::min_element(measured, {}, &Roughness::share);
  if (3 * smoothest->share() < measured.front().share()) {
    RawLayout found = layouts[smoothest - measured.begin()];
    found.assumption =
        fmt::format("it is taken as {}, which is far smoother than as {}; {} says otherwise", describe(found),
                    describe(usual), found.type == usual.type ? "--byte-order" : "--raw-size");
    return found;
  }
  constexpr double shareOfNoise = 0.2;
  if (layouts.back().type == usual.type || measured.front().share() < shareOfNoise) return usual;
  file.fail(fmt::format("its length fits {} or {}, and neither looks like terrain; --raw-size WxH decides",
                        describe(usual), describe(layouts[1])));
}

}  // namespace heightstack
