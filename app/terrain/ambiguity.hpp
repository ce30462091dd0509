// Layers whose files contradict a default, so that only the user can say what was meant.
#pragma once

#include <string>
#include <vector>

#include "app/raster/reader.hpp"
#include "app/stack/stack.hpp"
#include "app/support/progress.hpp"

namespace heightstack {

class Terrain;

struct Ambiguity {
  enum class Setting : std::uint8_t { blend, range, stable };

  std::size_t layer = 0;  ///< Its index in the stack.
  Setting setting = Setting::blend;
  std::string cause;  ///< The cause, which names the layer but no option.

  /// Returns the cause, and what to type to settle it.
  std::string message() const;
};

/// Returns whether a picture's samples count as metres because a world file places it and nothing gives it a range.
bool isTakenAsWholeMetres(const LayerSettings& layer, const RasterHeader& header);

/// Returns the layers in use that would be added to a georeferenced base, and are georeferenced too, with no blend
/// stated.
std::vector<std::size_t> layersOfUnstatedBlend(const Terrain& terrain);

/// These read and build as much of the whole terrain as they need, whatever part of it is wanted afterwards.
std::optional<Ambiguity> ambiguousRange(Terrain& terrain, Progress& progress);
std::optional<Ambiguity> ambiguousBlend(Terrain& terrain, Progress& progress);
std::optional<Ambiguity> ambiguousAlignment(Terrain& terrain, Progress& progress);
/// Returns the first ambiguity of range, blend or alignment.
std::optional<Ambiguity> firstAmbiguity(Terrain& terrain, Progress& progress);

/// Throws the first ambiguity, with the layer's line if it has one.
void refuseAmbiguity(Terrain& terrain, Progress& progress);

}  // namespace heightstack
