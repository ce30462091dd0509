#include "app/ui/view_files.hpp"

#include <fmt/chrono.h>
#include <fmt/core.h>

#include <ctime>
#include <utility>

#include "app/support/system.hpp"

namespace heightstack {

void DrapeLoader::setGridSpec(const GridSpec& gridSpec) {
  const bool moved = gridSpec.place != gridSpec_.place || (gridSpec.place && gridSpec.grid != gridSpec_.grid);
  gridSpec_ = gridSpec;
  if (const std::filesystem::path& shown = reading_.valid() ? beingRead_ : path_; moved && !asked_ && !shown.empty())
    asked_ = shown;
}

bool DrapeLoader::advance() {
  if (reading_.valid()) {
    if (reading_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return false;
    drape_ = Drape(reading_.get());
    path_ = beingRead_;
    return true;
  }
  if (!asked_) return false;
  beingRead_ = std::exchange(asked_, std::nullopt).value_or("");
  if (!beingRead_.empty()) {
    reading_ = std::async(std::launch::async, [path = beingRead_, gridSpec = gridSpec_] {
      return DrapeImage::read(path).placedOn(gridSpec);
    });
    return false;
  }
  drape_.reset();
  path_.clear();
  return true;
}

std::filesystem::path saveScreenshot(const Picture& picture) {
  std::filesystem::path folder = homeFolder().empty() ? std::filesystem::temp_directory_path() : homeFolder();
  if (is_directory(folder / "Pictures")) folder /= "Pictures";
  const std::string stem = fmt::format("heightstack-{:%Y%m%d-%H%M%S}", fmt::localtime(std::time(nullptr)));
  std::filesystem::path path = folder / (stem + ".png");
  for (int copy = 2; exists(path); ++copy) path = folder / fmt::format("{}-{}.png", stem, copy);
  OutputFile file(path);
  writePng(picture, file);
  file.commit();
  return path;
}

}  // namespace heightstack
