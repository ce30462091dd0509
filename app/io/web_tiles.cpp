#include "app/io/web_tiles.hpp"

#include <array>
#include <bit>

#include "app/gis/gis.hpp"
#include "app/gis/projections.hpp"
#include "app/support/errors.hpp"

namespace heightstack {
namespace {

namespace fs = std::filesystem;

std::optional<WebTile> tileOf(const std::array<std::string, 3>& numbers, fs::path root, std::string prefix) {
  if (!std::ranges::all_of(numbers, isTileNumber)) return std::nullopt;
  WebTile tile{std::stoi(numbers[0]), std::stoi(numbers[1]), std::stoi(numbers[2]), std::move(root), std::move(prefix)};
  constexpr int deepestZoom = 24;
  if (tile.zoom > deepestZoom || std::max(tile.x, tile.y) >= 1 << tile.zoom) return std::nullopt;
  // A Tile Map Service counts its rows northward, and says so by this file.
  if (isThere(tile.root / "tilemapresource.xml")) tile.y = (1 << tile.zoom) - 1 - tile.y;
  return tile;
}

}  // namespace

bool isTileNumber(std::string_view name) {
  return !name.empty() && name.size() <= 8 && name.find_first_not_of("0123456789") == std::string_view::npos &&
         (name[0] != '0' || name.size() == 1);
}

std::optional<WebTile> webTileNamed(const fs::path& file, bool isEncoded) {
  std::string stem = file.stem().string();
  if (stem.ends_with("@2x")) stem.resize(stem.size() - 3);
  if (stem.empty() || !isTileNumber(stem.substr(stem.size() - 1))) return std::nullopt;
  const fs::path folder = absolute(file).lexically_normal().parent_path();
  if (isTileNumber(stem)) {
    const fs::path level = folder.parent_path();
    return tileOf({level.filename().string(), folder.filename().string(), stem}, level.parent_path(), "");
  }
  std::array<std::string, 3> numbers;
  for (std::size_t i = numbers.size(); i-- > 0;) {
    const std::size_t start = stem.find_last_of("-_");
    numbers[i] = stem.substr(start + 1);
    stem.resize(start == std::string::npos ? 0 : start);
  }
  return stem.empty() || isEncoded ? tileOf(numbers, folder, stem) : std::nullopt;
}

std::optional<Georeference> placeOf(const WebTile& tile, Size size) {
  const auto side = static_cast<int>(std::bit_floor(static_cast<unsigned>(size.width)));
  const double border = (size.width - side) / 2.0;
  if (size.width != size.height || side < 256 || side > 1024 || border > 2) return std::nullopt;
  constexpr int webMercator = 3857;
  constexpr double equator = 2 * std::numbers::pi * 6378137;
  const double length = equator / (1 << tile.zoom);
  const Affine transform =
      Affine::northUp({tile.x * length - equator / 2, equator / 2 - tile.y * length}, length / side, length / side);
  try {
    return Georeference{transform.from({-border, -border}), projections().crsOfCode(webMercator).value_or(Crs{})};
  } catch (const GisUnavailable& reason) {
    throw FileError(tile.root, std::string("cannot place web tiles, since ") + reason.what());
  }
}

}  // namespace heightstack
