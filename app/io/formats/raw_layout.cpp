#include "app/io/formats/raw_layout.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <nlohmann/json.hpp>
#include <vector>

#include "app/io/formats/byte_order.hpp"
#include "app/support/system.hpp"
#include "app/support/text.hpp"

namespace heightstack {
namespace {

/// Returns the sample types that a file of this name may hold, the usual one first.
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
                    "⟨raw_size⟩ or its sidecar is wrong",
                    file.size(), given->width, given->height, 8 * bytes, given->cells() * bytes));
  }
  file.fail(fmt::format("its {} bytes are no square of {}-bit samples; it is truncated, or needs ⟨raw_size⟩ WxH",
                        file.size(), 8 * bytes));
}

std::vector<float> samplesOfRow(const InputFile& file, const RawLayout& layout, int row) {
  const Raster stored({layout.size.width, 1}, layout.type);
  file.readAt(row * stored.rows().rowBytes(), {stored.rows().data, stored.rows().rowBytes()});
  if (layout.order != std::endian::native && layout.type != SampleType::u8) swapBytes(stored.rows());
  std::vector<float> values(layout.size.width);
  copySamples(stored.rows(), rowOver(values));
  return values;
}

/// Compares bits, so that a run of NaN is level too.
bool isLevel(std::span<const float> run) {
  return std::memcmp(run.data(), run.data() + 1, run.size_bytes() - sizeof(float)) == 0;
}

/// Floats that are read from the wrong bytes mostly have absurd exponents. The very largest are allowed, as nodata
/// values.
bool isAbsurd(float value) {
  const float size = std::abs(value);
  return (size > 0 && size < 1e-20f) || (size > 1e12f && size < 1e30f);
}

/// Short runs of samples from all over a file, each with the run beneath it. Level runs are left out, since flat sea
/// looks the same in every layout.
struct VaryingRuns {
  int length = 0;
  std::vector<float> upper;
  std::vector<float> lower;
};

VaryingRuns varyingRunsOf(const InputFile& file, const RawLayout& layout) {
  constexpr int fewestRows = 32;
  constexpr int mostRows = 256;
  constexpr std::size_t enoughSamples = 8192;
  const auto [width, height] = layout.size;
  const int rows = std::min(mostRows, height - 1);
  VaryingRuns runs{std::min(static_cast<int>(64 / bytesOf(layout.type)), width)};
  for (int i = 0; i < rows && (i < fewestRows || runs.upper.size() < enoughSamples); ++i) {
    // The stride is a prime above the count of rows, so it visits each once, in a scattered order.
    const int row = static_cast<int>((2 * (i * 419 % rows) + 1LL) * (height - 1) / (2 * rows));
    const std::vector<float> upper = samplesOfRow(file, layout, row);
    std::vector<int> starts;
    for (int x = 0; x + runs.length <= width; x += runs.length) {
      if (!isLevel(std::span(upper).subspan(x, runs.length))) starts.push_back(x);
    }
    if (starts.empty()) continue;
    const std::vector<float> lower = samplesOfRow(file, layout, row + 1);
    constexpr std::size_t mostRunsInRow = 32;
    for (std::size_t run = 0; run < starts.size(); run += divideUp(starts.size(), mostRunsInRow)) {
      std::copy_n(&upper[starts[run]], runs.length, std::back_inserter(runs.upper));
      std::copy_n(&lower[starts[run]], runs.length, std::back_inserter(runs.lower));
    }
  }
  return runs;
}

/// Returns the median difference between samples that lie far apart and are unequal.
double reliefOf(const std::vector<float>& samples) {
  std::vector<double> differences;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    const double difference = std::abs(double{samples[i]} - samples[(i + samples.size() / 3) % samples.size()]);
    if (difference > 0) differences.push_back(difference);
  }
  if (differences.empty()) return 1;
  const auto middle = differences.begin() + std::ssize(differences) / 2;
  std::ranges::nth_element(differences, middle);
  return *middle;
}

struct Roughness {
  double total = 0;
  int count = 0;

  /// The added terms make a level file smooth, and keep a handful of samples from deciding.
  double mean() const { return (total + 1) / (count + 64); }
};

/// Sums second differences as shares of the relief, each at most 1. Noise averages about 0.8, and terrain under 0.2,
/// whatever its scale.
Roughness roughnessOf(const InputFile& file, const RawLayout& layout) {
  const VaryingRuns runs = varyingRunsOf(file, layout);
  const auto& [length, upper, lower] = runs;
  const double relief = reliefOf(upper);
  Roughness roughness;
  const auto add = [&](float sample, float neighbour, double secondDifference) {
    const double share = std::abs(secondDifference) / relief;
    if (isAbsurd(sample) || std::isnan(sample) != std::isnan(neighbour)) {
      roughness.total += 1;
    } else if (!std::isnan(share)) {
      roughness.total += std::min(share, 1.0);
    }
    ++roughness.count;
  };
  for (std::size_t start = 0; start < upper.size(); start += length) {
    for (std::size_t i = start + 1; i + 1 < start + length; ++i) {
      const double rise = double{upper[i]} - upper[i - 1];
      add(upper[i], upper[i + 1], double{upper[i + 1]} - upper[i] - rise);
      add(upper[i], lower[i], double{lower[i]} - lower[i - 1] - rise);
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
  // A sidecar that this program wrote has a version, and omits the byte order only if it is little-endian.
  std::optional<std::endian> order = source.hints.byteOrder ? source.hints.byteOrder : sidecar.byteOrder;
  if (!order && sidecar.hasVersion && sidecar.size && sidecar.cellSize) order = std::endian::little;
  const std::vector<RawLayout> layouts = layoutsThatFit(file, size, order);
  RawLayout usual = layouts.front();
  if (!size && usual.type == SampleType::u8)
    usual.assumption = fmt::format("it is taken as {}; ⟨raw_size⟩ says otherwise", describe(usual));
  if (layouts.size() == 1) return usual;

  std::vector<Roughness> measured(layouts.size());
  std::ranges::transform(layouts, measured.begin(), [&](const RawLayout& layout) { return roughnessOf(file, layout); });
  // A few rough samples are no evidence.
  constexpr int leastEvidence = 24;
  if (measured.front().total < leastEvidence) return usual;
  const auto smoothest = std::ranges::min_element(measured, {}, &Roughness::mean);
  if (2 * smoothest->mean() < measured.front().mean()) {
    RawLayout found = layouts[smoothest - measured.begin()];
    found.assumption =
        fmt::format("it is taken as {}, which is far smoother than as {}; {} says otherwise", describe(found),
                    describe(usual), found.type == usual.type ? "⟨byte_order⟩" : "⟨raw_size⟩");
    return found;
  }
  constexpr double roughestTerrain = 0.2;
  if (layouts.back().type == usual.type || measured.front().mean() < roughestTerrain) return usual;
  file.fail(fmt::format("its length fits {} or {}, and neither looks like terrain; ⟨raw_size⟩ WxH decides",
                        describe(usual), describe(layouts[1])));
}

}  // namespace heightstack
