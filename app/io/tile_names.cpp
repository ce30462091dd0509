#include "app/io/tile_names.hpp"

#include "app/support/text.hpp"

namespace heightstack {

std::optional<TileName> tileNameOf(const std::filesystem::path& file) {
  TileName tile{stemOf(file), -1, -1};
  for (int axis = 0; axis < 2; ++axis) {
    const std::size_t start = tile.name.rfind('_');
    const std::string part = lowerCase(tile.name.substr(start + 1));
    const bool isIndex =
        part.size() >= 2 && part.size() <= 8 && part.find_first_not_of("0123456789", 1) == std::string::npos;
    if (!isIndex || (part[0] != 'x' && part[0] != 'y')) return std::nullopt;
    (part[0] == 'x' ? tile.x : tile.y) = std::stoi(part.substr(1));
    tile.name.resize(start == std::string::npos ? 0 : start);
  }
  return tile.x >= 0 && tile.y >= 0 ? std::optional(tile) : std::nullopt;
}

}  // namespace heightstack
