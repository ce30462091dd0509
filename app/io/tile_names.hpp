#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace heightstack {

/// Of `NAME_x0_y0.EXT`, with either axis first and in any letter case.
struct TileName {
  std::string name;
  int x = 0;
  int y = 0;  ///< Southward.
};

std::optional<TileName> tileNameOf(const std::filesystem::path& file);

}  // namespace heightstack
