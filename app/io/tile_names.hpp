#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace heightstack {

/// The parts of the name `NAME_x0_y0.EXT`. Either axis may come first, in any letter case.
struct TileName {
  std::string name;
  int x = 0;
  int y = 0;  ///< Rows count southward.
};

std::optional<TileName> tileNameOf(const std::filesystem::path& file);

}  // namespace heightstack
