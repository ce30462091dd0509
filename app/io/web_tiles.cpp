#include "app/io/web_tiles.hpp"

#include <array>
#include <bit>
#include <vector>

#include "app/gis/gis.hpp"

namespace heightstack {
namespace {

namespace fs = std::filesystem;

std::optional<WebTile> tileOf(const std::array<std::string, 3>& numbers, fs::path root, std::string label) {
  if (!std::ranges::all_of(numbers, isTileNumber)) return std::nullopt;
  WebTile tile{std::stoi(numbers[0]), std::stoi(numbers[1]), std::stoi(numbers[2]), std::move(root), std::move(label)};
  constexpr int deepestZoom = 24;
  if (tile.zoom > deepestZoom || std::max(tile.x, tile.y) >= 1 << tile.zoom) return std::nullopt;
  // A Tile Map Service counts its rows northward, and says so by this file.
  if (isThere(tile.root / "tilemapresource.xml")) tile.y = (1 << tile.zoom) - 1 - tile.y;
  return tile;
}

/// Finds the last three numbers in a row that make a tile. The rest of the stem is the tile's label.
std::optional<WebTile> tileInStem(const std::string& stem, const char* separators, const fs::path& folder) {
  std::vector<std::size_t> starts{0};
  for (std::size_t at = stem.find_first_of(separators); at != std::string::npos;
       at = stem.find_first_of(separators, at + 1))
    starts.push_back(at + 1);
  starts.push_back(stem.size() + 1);
  const auto field = [&](std::size_t i) { return stem.substr(starts[i], starts[i + 1] - starts[i] - 1); };
  for (std::size_t end = starts.size() - 1; end >= 3; --end) {
    const std::size_t first = end - 3;
    const std::string label = first == 0 ? stem.substr(std::min(starts[end], stem.size()))
                                         : stem.substr(0, starts[first] - 1) + stem.substr(starts[end] - 1);
    if (auto tile = tileOf({field(first), field(first + 1), field(first + 2)}, folder, label)) return tile;
  }
  return std::nullopt;
}

}  // namespace

bool isTileNumber(std::string_view name) {
  return !name.empty() && name.size() <= 8 && name.find_first_not_of("0123456789") == std::string_view::npos &&
         (name[0] != '0' || name.size() == 1);
}

std::optional<WebTile> webTileNamed(const fs::path& file, bool isEncoded) {
  std::string stem = file.stem().string();
  if (const std::size_t at = stem.find("@2x"); at != std::string::npos) stem.erase(at, 3);
  if (stem.find_first_of("0123456789") == std::string::npos) return std::nullopt;
  const fs::path folder = absolute(file).lexically_normal().parent_path();
  std::optional<WebTile> flat = tileInStem(stem, isEncoded ? "-_." : "-_", folder);
  if (flat && (isEncoded || flat->label.empty())) return flat;
  const std::size_t dot = stem.find('.');
  const fs::path level = folder.parent_path();
  return tileOf({level.filename().string(), folder.filename().string(), stem.substr(0, dot)}, level.parent_path(),
                dot == std::string::npos ? "" : stem.substr(dot + 1));
}

std::optional<Georeference> placeOf(const WebTile& tile, Size size) {
  const auto side = static_cast<int>(std::bit_floor(static_cast<unsigned>(size.width)));
  const double border = (size.width - side) / 2.0;
  if (size.width != size.height || side < 256 || side > 1024 || border > 2) return std::nullopt;
  constexpr double equator = 2 * std::numbers::pi * 6378137;
  const double length = equator / (1 << tile.zoom);
  const Affine transform =
      Affine::northUp({tile.x * length - equator / 2, equator / 2 - tile.y * length}, length / side, length / side);
  static const Crs webMercator = gisFor(tile.root, "place web tiles").crsFrom("EPSG:3857");
  return Georeference{transform.from({-border, -border}), webMercator};
}

}  // namespace heightstack
