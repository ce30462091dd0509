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
  std::filesystem::path linkTo;  ///< If set, it becomes a symbolic link to this file, which has the text.
};

/// The first is the format's companion, if it has one. The sidecar gains the place. Where the file is a symbolic link,
/// those of its target follow.
std::vector<Beside> filesBeside(const std::filesystem::path& file, Companion companion = Companion::none,
                                const Sidecar& sidecar = {}, const std::optional<Georeference>& place = {});

/// Rasters that are whole, with what lies beside each.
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
