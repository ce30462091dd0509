// The files that the view reads and writes: a draped picture, and screenshots.
#pragma once

#include <filesystem>
#include <future>
#include <optional>

#include "app/io/picture.hpp"
#include "app/render/drape.hpp"

namespace heightstack {

/// Reads the draped picture on another thread. It needs a current GL context.
class DrapeLoader {
 public:
  /// With an empty path, there is none.
  void ask(std::filesystem::path path) { asked_ = std::move(path); }
  /// A georeferenced picture is read again for each new site.
  void setGridSpec(const GridSpec& gridSpec);
  /// Says whether the drape has changed. Throws FileError for a picture that cannot be read, and keeps the old one.
  bool advance();
  bool isBusy() const { return asked_ || reading_.valid(); }

  const Drape* drape() const { return drape_ ? &*drape_ : nullptr; }
  const std::filesystem::path& path() const { return path_; }

 private:
  std::optional<std::filesystem::path> asked_;
  std::filesystem::path beingRead_;
  std::future<DrapeImage> reading_;
  std::filesystem::path path_;
  std::optional<Drape> drape_;
  GridSpec gridSpec_;
};

/// Under a new name in the user's Pictures folder, or else their home: among the inputs it would become a layer.
/// Gives the path. Throws FileError.
std::filesystem::path saveScreenshot(const Picture& picture);

}  // namespace heightstack
