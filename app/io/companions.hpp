// The files beside a raster that is written.
#pragma once

#include <deque>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "app/io/formats.hpp"

namespace heightstack {

/// With no text it is removed, since it would describe the file that is replaced.
struct Beside {
  std::filesystem::path path;
  std::string text;
};

/// The first is the format's companion, if it has one. `sidecar` gains the place.
std::vector<Beside> filesBeside(const std::filesystem::path& file, Companion companion = Companion::none,
                                Sidecar sidecar = {}, const std::optional<Georeference>& place = {});

/// Rasters that are whole, with what lies beside each.
class RasterCommit : public Commit {
 public:
  void addRaster(OutputFile& raster, const std::vector<Beside>& beside);

 private:
  std::deque<OutputFile> companions_;
};

}  // namespace heightstack
