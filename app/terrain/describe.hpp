// A plan in words, for the terminal and the window alike.
#pragma once

#include <string>

#include "app/terrain/plan.hpp"

namespace heightstack {

/// Such as "1025 x 1025, 4 m cells".
std::string describeGrid(const Grid& grid);

/// Such as "PNG, 512 x 512, 16-bit".
std::string describeFile(const RasterHeader& header);

/// A layer's blend and range, such as "add, 0 to 512 m".
std::string describeUse(const Stack& stack, const Plan& plan, std::size_t layer);

/// "none", "enlarged", "shrunk", or "shrunk and enlarged".
std::string describeResampling(const RasterHeader& header, const Grid& grid);

}  // namespace heightstack
