// Plans and commits the files that accompany a written raster, such as its sidecar and `.prj`.
#pragma once

#include <deque>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "app/io/formats.hpp"

namespace heightstack {

/// A file to write beside a raster. If it has no text it is removed, since it describes the raster that is replaced.
struct Beside {
  std::filesystem::path path;
  std::string text;
  std::filesystem::path linkTo;  ///< If this is set, `path` becomes a symbolic link to it.
};

/// Returns the files to write or remove beside a raster, with the format's own companion first. `place` is added to the
/// sidecar. If the raster is a symbolic link, the files beside its target follow.
std::vector<Beside> filesBeside(const std::filesystem::path& file, Companion companion = Companion::none,
                                const Sidecar& sidecar = {}, const std::optional<Georeference>& place = {});

/// Commits finished rasters together with the files beside each.
class RasterCommit : private Commit {
 public:
  using Commit::moves;
  void addRaster(OutputFile& raster, const std::vector<Beside>& beside);
  void run();

 private:
  std::deque<OutputFile> companions_;
  std::vector<Beside> links_;
};

}  // namespace heightstack
