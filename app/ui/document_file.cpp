#include "app/ui/document_file.hpp"

#include <utility>

#include "app/support/paths.hpp"
#include "app/ui/recent_files.hpp"

namespace heightstack {

namespace fs = std::filesystem;

Origin Origin::of(const Inputs& inputs) {
  if (inputs.paths.empty()) return {};
  fs::path first = absolute(inputs.paths.front()).lexically_normal();
  if (!first.has_filename()) first = first.parent_path();
  std::error_code absent;
  Origin origin{first.filename().string() + (inputs.paths.size() > 1 ? " and more" : ""),
                is_directory(first, absent) ? first : first.parent_path(), std::nullopt, inputs};
  if (!inputs.stackFile()) return origin;
  // The bundled sample is there to be played with, and saved elsewhere.
  if (equivalent(first.parent_path(), sampleFolder(), absent)) return {"sample"};
  if (equivalent(first.parent_path(), templateFolder(), absent)) return {"new " + first.stem().string()};
  return {origin.name, origin.folder, first, inputs, WatchedFile::now(first)};
}

void DocumentFile::setOrigin(Origin origin) {
  origin_ = std::move(origin);
  hasConflict_ = false;
  watcher_.watch(origin_.file ? std::vector{origin_.seen} : std::vector<WatchedFile>());
  if (origin_.file || origin_.folder.filename() == origin_.name) noteRecentFile(origin_.file.value_or(origin_.folder));
}

bool DocumentFile::takeChange(bool isModified) {
  if (!watcher_.takeChange()) return false;
  hasConflict_ = isModified && isThere(origin_.seen.path);
  return !hasConflict_;
}

void DocumentFile::markSeen() {
  hasConflict_ = false;
  origin_.seen = WatchedFile::now(origin_.seen.path);
  watcher_.watch({origin_.seen});
}

bool DocumentFile::wouldOverwrite() const {
  const FileStamp now = stampOf(origin_.seen.path);
  return now != origin_.known && now != FileStamp{};
}

}  // namespace heightstack
