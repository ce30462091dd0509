// The document: layers and settings as plain values. It holds no samples.
#pragma once

#include <bit>
#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "app/raster/range.hpp"
#include "kernels/job.hpp"

namespace heightstack {

/// What a file cannot say about itself.
struct ReadHints {
  std::optional<Size> rawSize;
  std::optional<std::endian> byteOrder;

  bool operator==(const ReadHints&) const = default;
};

struct LayerSettings {
  std::string name;
  std::filesystem::path file;
  std::optional<std::filesystem::path> mask;
  ReadHints hints;
  std::optional<Range> range;
  Blend blend = Blend::add;
  bool visible = true;

  bool operator==(const LayerSettings&) const = default;
};

/// What is left unset follows from the layers.
struct GridSettings {
  std::optional<Size> size;
  std::optional<double> extent;  ///< Metres along the long side, from the first sample to the last.

  bool operator==(const GridSettings&) const = default;
};

struct Stack {
  std::vector<LayerSettings> layers;  ///< Bottom first.
  GridSettings grid;
  Layout layout = Layout::table;
  std::optional<std::size_t> layerLimit;  ///< Only this many layers, from the bottom, take part.

  bool uses(std::size_t layer) const { return layers[layer].visible && layer < layerLimit.value_or(layers.size()); }
  bool operator==(const Stack&) const = default;
};

}  // namespace heightstack
