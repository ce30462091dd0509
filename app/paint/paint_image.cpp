#include "app/paint/paint_image.hpp"

namespace heightstack {

void PaintImage::noteCopy(const WatchedFile& file) const {
  const std::scoped_lock lock(mutex_);
  copies_[file.path] = file.stamp;
}

bool PaintImage::isCopiedAt(const std::filesystem::path& path) const {
  const std::scoped_lock lock(mutex_);
  const auto found = copies_.find(path);
  return found != copies_.end() && found->second != FileStamp{} && found->second == stampOf(path);
}

}  // namespace heightstack
