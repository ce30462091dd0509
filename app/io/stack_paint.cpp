#include "app/io/stack_paint.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <list>
#include <map>
#include <set>

#include "app/io/paint_format.hpp"
#include "app/stack/stack_file.hpp"
#include "app/support/errors.hpp"
#include "app/support/input_file.hpp"
#include "app/support/text.hpp"

namespace heightstack {
namespace {

namespace fs = std::filesystem;

/// Returns the files that saving at this path may replace or remove.
std::set<fs::path> paintOwnedBy(const fs::path& path) {
  const fs::path folder = paintFolderOf(path);
  std::set<fs::path> owned;
  if (!isThere(folder)) return owned;
  try {
    for (const LayerSettings& layer : readStackFile(path).layers) {
      for (const Paint* paint : layer.paints()) {
        if (paint->file.parent_path() == folder && !is_symlink(paint->file) && isOwnPaint(paint->file))
          owned.insert(paint->file);
      }
    }
    // A copy of the stack file, made to keep a version of it, must keep its paint.
    for (const fs::path& other : fs::directory_iterator(folder.parent_path())) {
      if (!isStackFileName(other) || !is_regular_file(other) || equivalent(other, path)) continue;
      const std::string text = InputFile(other).head(64 << 20);
      std::erase_if(owned, [&](const fs::path& file) {
        return text.contains((folder.filename() / file.filename()).generic_string());
      });
    }
  } catch (const std::runtime_error&) {
    return {};
  }
  return owned;
}

/// Returns a name that any file system takes.
std::string fileStemFor(const std::string& name) {
  std::size_t end = std::min<std::size_t>(name.size(), 80);
  while (end > 0 && end < name.size() && continuesLetter(name[end])) --end;
  std::string stem = name.substr(0, end);
  const auto isUnsafe = [](unsigned char letter) {
    return letter < ' ' || letter == 0x7f || std::string_view(R"(/\:*?"'<>|)").contains(static_cast<char>(letter));
  };
  std::ranges::replace_if(stem, isUnsafe, '_');
  return stem.empty() || stem.starts_with('.') ? "paint" + stem : stem;
}

bool staysWhereItIs(const Paint& paint) {
  return !paint.image || (paint.image->isForeign() && paint.image->isCopiedAt(paint.file));
}

void chooseFiles(Stack& stack, const fs::path& folder, const std::set<fs::path>& owned) {
  // Some file systems ignore letter case.
  std::set<std::string> taken;
  for (const LayerSettings& layer : stack.layers) {
    for (const Paint* paint : layer.paints()) {
      if (staysWhereItIs(*paint)) taken.insert(lowerCase(paint->file.string()));
    }
  }
  for (LayerSettings& layer : stack.layers) {
    for (Paint* paint : layer.paints()) {
      if (staysWhereItIs(*paint)) continue;
      const std::string stem = fileStemFor(layer.name) + (paint == layer.paint() ? "" : "-mask");
      const auto isFree = [&](const fs::path& file) {
        std::error_code absent;
        return (owned.contains(file) || !exists(symlink_status(file, absent))) &&
               taken.insert(lowerCase(file.string())).second;
      };
      paint->file = folder / (stem + ".tif");
      for (int number = 2; !isFree(paint->file); ++number)
        paint->file = folder / fmt::format("{}-{}.tif", stem, number);
    }
  }
}

}  // namespace

fs::path paintFolderOf(const fs::path& stackFile) {
  return weakly_canonical(absolute(stackFile)).replace_extension(".paint");
}

void loadPaint(Stack& stack) {
  std::map<fs::path, Paint> read;
  for (LayerSettings& layer : stack.layers) {
    for (Paint* paint : layer.paints()) {
      if (paint->image) continue;
      const auto [known, isNew] = read.emplace(paint->file, Paint{paint->file});
      try {
        if (isNew) known->second.image = readPaint(paint->file);
      } catch (const std::runtime_error& failure) {
        known->second.problem = failure.what();
      }
      *paint = known->second;
    }
  }
}

void saveStack(Stack stack, const fs::path& path, Commit commit) {
  checkWritable(path);
  const fs::path folder = paintFolderOf(path);
  std::set<fs::path> unused = paintOwnedBy(path);
  chooseFiles(stack, folder, unused);
  std::list<OutputFile> files;
  std::vector<const Paint*> written;
  for (const LayerSettings& layer : stack.layers) {
    for (const Paint* paint : layer.paints()) {
      unused.erase(paint->file);
      if (!paint->image || paint->image->isCopiedAt(paint->file)) continue;
      if (std::error_code error; !create_directory(folder, error) && error)
        throw FileError(folder, "cannot be made: " + error.message());
      writePaint(*paint->image, paint == layer.paint(), files.emplace_back(paint->file));
      commit.add(files.back());
      written.push_back(paint);
    }
  }
  for (const fs::path& file : unused) commit.remove(file);
  writeStackFile(stack, path, commit);
  for (const Paint* paint : written) paint->image->noteCopy(WatchedFile::now(paint->file));
}

}  // namespace heightstack
