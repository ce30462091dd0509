#include "app/export/material_maps.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cstring>
#include <ranges>

#include "app/export/bytes.hpp"
#include "app/stack/tree.hpp"

namespace heightstack {
namespace {

std::span<std::uint8_t> bytesInRow(const Piece& piece, int y) {
  return {piece.rows.row<std::uint8_t>(y), piece.rows.rowBytes()};
}

void takeByteOfWords(const Piece& words, std::size_t byte, const SpillableRaster& target) {
  const Piece piece = target.bufferFor(words.cells);
  tbb::parallel_for(0, words.cells.size().height, [&](int y) {
    const std::span row = bytesInRow(piece, y);
    const std::uint8_t* source = bytesInRow(words, y).data() + byte;
    for (std::size_t x = 0; x < row.size(); ++x) row[x] = source[bytesPerWord * x];
  });
  target.write(words.cells, piece.rows);
}

/// Sets each byte of a raster to what `change` makes of it and of another raster's value there.
template <class Change>
void changeBytes(const SpillableRaster& bytes, const SpillableRaster& other, const Change& change) {
  forEachBand(bytes.cells(), 16 * rowsPerBand(bytes.cells().size().width * sizeof(float)), [&](Rect band) {
    const Piece values = Piece::fresh(band, SampleType::f32);
    other.read(band, values.rows);
    const Piece piece = bytes.read(band);
    tbb::parallel_for(0, band.size().height, [&](int y) {
      const std::span row = bytesInRow(piece, y);
      std::ranges::transform(
          row, std::span(values.rows.row<float>(y), row.size()), row.begin(),
          [&](int byte, float value) { return static_cast<std::uint8_t>(change(byte, int{byteOf(value)})); });
    });
    bytes.write(band, piece.rows);
  });
}

SpillableRaster roundedToBytes(const SpillableRaster& values, Rect cells) {
  SpillableRaster bytes(cells, SampleType::u8, values.spillPool());
  fillBytes(bytes, cells, 0);
  changeBytes(bytes, values, [](int /*zero*/, int value) { return value; });
  return bytes;
}

}  // namespace

MaterialMaps MaterialMaps::over(Rect area, const StreamedTerrain& terrain) {
  const std::size_t first = firstMaterialIn(terrain.stack().layers);
  MaterialMaps maps{std::vector<SpillableRaster>(terrain.stack().layers.size() - first)};
  for (const std::size_t layer : terrain.usedMaterials())
    maps.weights[layer - first] = SpillableRaster(area, SampleType::u8, terrain.spillPool());
  while (maps.colours.size() < 3) maps.colours.emplace_back(area, SampleType::u8, terrain.spillPool());
  return maps;
}

void MaterialMaps::build(Terrain& terrain, const Piece& heights) const {
  const std::span used = terrain.usedMaterials();
  const Piece colourWords = Piece::fresh(heights.cells, SampleType::f32);
  std::vector<Piece> words;
  while (words.size() * bytesPerWord < used.size()) words.push_back(Piece::fresh(heights.cells, SampleType::f32));
  terrain.composite().buildMaterials(heights, colourWords, words);
  const std::size_t first = firstMaterialIn(terrain.stack().layers);
  for (std::size_t i = 0; i < used.size(); ++i)
    takeByteOfWords(words[i / bytesPerWord], i % bytesPerWord, weights[used[i] - first]);
  for (std::size_t i = 0; i < colours.size(); ++i) takeByteOfWords(colourWords, i, colours[i]);
}

std::vector<SpillableRaster> resampledWeights(std::span<const SpillableRaster> weights, Rect cells,
                                              const Resampling& resample) {
  // Running sums are resampled and rounded, and the weights are their differences.
  std::vector<SpillableRaster> result(weights.size());
  SpillableRaster sum;
  SpillableRaster lastLevel;
  for (std::size_t i = 0; i < weights.size(); ++i) {
    if (weights[i].cells().empty()) continue;
    if (sum.cells().empty()) {
      sum = weights[i].copy();
      lastLevel = roundedToBytes(resample(sum), cells);
      result[i] = lastLevel.copy();
      continue;
    }
    changeBytes(sum, weights[i], std::plus());
    result[i] = lastLevel.copy();
    changeBytes(result[i], resample(sum), [](int last, int level) { return std::max(level - last, 0); });
    changeBytes(lastLevel, result[i], std::plus());
  }
  return result;
}

std::vector<SpillableRaster> resampledColours(std::span<const SpillableRaster> colours, Rect cells,
                                              const Resampling& resample) {
  const auto resampled = [&](const SpillableRaster& channel) { return roundedToBytes(resample(channel), cells); };
  return colours | std::views::transform(resampled) | std::ranges::to<std::vector>();
}

Piece interleaved(std::span<const SpillableRaster> rasters, int channels, Rect cells) {
  const Size size = cells.size();
  Piece picture = Piece::of(cells, Raster({channels * size.width, size.height}, SampleType::u8));
  std::ranges::fill(picture.own.samples<std::uint8_t>(), 0);
  for (std::size_t channel = 0; channel < std::min<std::size_t>(rasters.size(), channels); ++channel) {
    if (rasters[channel].cells().empty()) continue;
    const Piece piece = rasters[channel].read(cells);
    tbb::parallel_for(0, size.height, [&, channels](int y) {
      std::uint8_t* target = bytesInRow(picture, y).data() + channel;
      const std::span row = bytesInRow(piece, y);
      if (channels == 1) return void(std::ranges::copy(row, target));
      for (std::size_t x = 0; x < row.size(); ++x) target[channels * x] = row[x];
    });
  }
  return picture;
}

Piece controlMap(std::span<const SpillableRaster> weights, Rect cells) {
  const auto count = static_cast<int>(weights.size());
  const Piece all = interleaved(weights, count, cells);
  Piece control = Piece::fresh(cells, SampleType::f32);
  tbb::parallel_for(0, cells.size().height, [&](int y) {
    for (int x = 0; x < cells.size().width; ++x) {
      const std::uint8_t* own = bytesInRow(all, y).data() + x * count;
      const int first = static_cast<int>(std::max_element(own, own + count) - own);
      int second = first;
      for (int i = 0; i < count; ++i) second = i != first && own[i] > (second == first ? 0 : own[second]) ? i : second;
      // With the lower number as the base, the blend runs on smoothly where the two change places.
      const auto [base, overlay] = std::minmax(first, second);
      const int both = own[base] + own[overlay];
      const std::uint32_t blend = base == overlay ? 0 : (255 * own[overlay] + both / 2) / both;
      const std::uint32_t bits =
          static_cast<std::uint32_t>(base) << 27U | static_cast<std::uint32_t>(overlay) << 22U | blend << 14U;
      std::memcpy(control.rows.row<float>(y) + x, &bits, sizeof bits);
    }
  });
  return control;
}

}  // namespace heightstack
