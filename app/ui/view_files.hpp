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
  /// Requests a picture to drape. An empty path removes the drape.
  void ask(std::filesystem::path path) { asked_ = std::move(path); }
  /// A georeferenced picture is read again for each new grid.
  void setGridSpec(const GridSpec& gridSpec);
  /// Returns whether the drape has changed. Throws FileError for a picture that cannot be read, and keeps the old one.
  bool advance();
  bool isBusy() const { return asked_ || reading_.valid(); }
  bool hasFailed() const { return beingRead_ != path_; }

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

/// Saves under a new name in the user's Pictures folder, or else their home, since among the inputs it would become a
/// layer. Returns the path. Throws FileError.
std::filesystem::path saveScreenshot(const Picture& picture);

}  // namespace heightstack
