#include "app/ui/recovery.hpp"

#include <fmt/core.h>

#include <chrono>
#include <fstream>
#include <iterator>
#include <random>
#include <set>

#include "app/io/stack_paint.hpp"
#include "app/stack/stack_file.hpp"
#include "app/support/errors.hpp"
#include "app/support/system.hpp"

namespace heightstack {
namespace fs = std::filesystem;

// Names sort by age.
Recovery::Recovery()
    : file_(stateFolder() / "recovery" /
            fmt::format("{:020}-{:08x}.toml", std::chrono::system_clock::now().time_since_epoch().count(),
                        std::random_device()())) {}

std::unique_ptr<Recovery> Recovery::abandoned() {
  auto recovery = std::make_unique<Recovery>();
  std::error_code none;
  const fs::directory_iterator entries(recovery->file_.parent_path(), none);
  for (const fs::path& file : std::set<fs::path, std::greater<>>(begin(entries), end(entries))) {
    if (!isStackFileName(file)) continue;
    recovery->file_ = file;
    recovery->lock_ = openFile(recovery->lockFile(), "a");
    if (recovery->lock_ && tryToLock(recovery->lock_.get())) return recovery;
  }
  return nullptr;
}

fs::path Recovery::lockFile() const { return fs::path(file_).replace_extension(".lock"); }

void Recovery::keep(const Stack& stack, const std::optional<fs::path>& original) {
  if (!lock_) {
    create_directories(file_.parent_path());
    FileHandle lock = openFile(lockFile(), "w");
    if (!lock || !tryToLock(lock.get())) throw FileError(lockFile(), lastSystemError());
    lock_ = std::move(lock);
  }
  std::ofstream(lockFile(), std::ios::binary) << (original ? absolute(*original).string() : "");
  keeping_ = std::async(std::launch::async, [stack, file = file_] {
    Commit commit;
    commit.stayInProcess();
    saveStack(stack, file, commit);
  });
}

bool Recovery::isReady() {
  if (isKeeping() && keeping_.wait_for(std::chrono::seconds(0)) == std::future_status::ready) keeping_.get();
  return !isKeeping();
}

void Recovery::discard() {
  if (!lock_) return;
  // Dropping the future waits for its work.
  keeping_ = {};
  std::error_code ignored;
  remove(file_, ignored);
  remove_all(paintFolderOf(file_), ignored);
  remove(lockFile(), ignored);
  lock_.reset();
}

std::optional<fs::path> Recovery::original() const {
  std::ifstream lock(lockFile(), std::ios::binary);
  const std::string path(std::istreambuf_iterator<char>(lock), {});
  return path.empty() ? std::nullopt : std::optional<fs::path>(path);
}

}  // namespace heightstack
