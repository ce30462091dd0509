// Terrains from the text of a stack file, and their heights.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "app/terrain/resident_terrain.hpp"
#include "app/terrain/streamed_terrain.hpp"
#include "tests/support/files.hpp"
#include "tests/support/processors.hpp"

namespace heightstack::test {

/// Returns the terrain's heights, north row first.
std::vector<float> heightsOf(Terrain& terrain, Rect area = {0, 0, maxSide, maxSide});

/// Writes floats in metres, with a sidecar that gives their size.
void writeHeights(const fs::path& path, Size size, const std::function<double(int column, int row)>& heightAt);

/// Reads whatever the terrain lacks, and whatever has changed on disk.
void reload(ResidentTerrain& terrain);

class StackTest : public ProcessorTest {
 protected:
  /// Reads a stack from TOML text. Its files are in `scratch`.
  Stack stackFrom(const std::string& toml) const;
  static ResidentTerrain terrainOf(Stack stack, Purpose purpose);
  static StreamedTerrain streamed(Stack stack);
  std::vector<float> build(const std::string& toml) const;

  Scratch scratch;
};

}  // namespace heightstack::test
