#include "app/support/output_file.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <chrono>
#include <mutex>
#include <set>
#include <utility>

#include "app/support/errors.hpp"
#include "app/support/input_file.hpp"
#include "app/support/paths.hpp"
#include "app/support/system.hpp"

namespace heightstack {
namespace {

namespace fs = std::filesystem;

struct Uncommitted {
  std::mutex mutex;
  std::set<fs::path> files;
  std::set<fs::path> cleanedFolders;
  std::uint64_t next = std::chrono::system_clock::now().time_since_epoch().count();
};

/// The registry is never destroyed, since an interruption may come while the program exits.
Uncommitted& uncommitted() {
  static auto* const all = new Uncommitted;
  return *all;
}

[[noreturn]] void failToWrite(const fs::path& path, const std::string& cause) {
  throw FileError(path, "cannot be written: " + cause);
}

/// Temporary files are hidden, so that a file is not a layer of its folder while it is written.
constexpr std::string_view temporaryPrefix = ".heightstack-";

/// Removes the half-written files of runs that were killed.
void removeStaleTemporaries(const fs::path& folder) {
  const FileHandle lock = openFolder(folder);
  if (!lock || !tryToLock(lock.get())) return;
  std::error_code ignored;
  for (const fs::path& file : fs::directory_iterator(folder, ignored)) {
    const std::string name = file.filename().string();
    if (name.starts_with(temporaryPrefix) && hasEnded(name.substr(temporaryPrefix.size()))) remove(file, ignored);
  }
}

bool haveSameBytes(const fs::path& one, const fs::path& other) {
  if (!isReadable(other) || file_size(one) != file_size(other)) return false;
  return InputFile(one).head(file_size(one)) == InputFile(other).head(file_size(one));
}

bool make(const Commit::Move& move) { return moveFile(move.from, move.to, move.file == nullptr); }

}  // namespace

void refuseWindowsPath(const fs::path& path) {
  if (isWindowsPath(path) && (!isThere(path.parent_path()) || isWindowsPath(path.filename())))
    failToWrite(path, "it is a Windows path; give a place on this system");
}

fs::path targetOf(const fs::path& path) {
  constexpr int mostLinks = 40;
  fs::path target = absolute(path);
  for (int links = 0; links <= mostLinks; ++links) {
    // Only the folder is made canonical, since another build may take the file away at any moment.
    std::error_code error;
    target = (weakly_canonical(target.parent_path(), error) / target.filename()).lexically_normal();
    if (error) failToWrite(path, error.message());
    const fs::file_status status = symlink_status(target, error);
    if (!status_known(status)) failToWrite(path, error.message());
    if (!is_symlink(status)) return target;
    target = target.parent_path() / read_symlink(target);
  }
  failToWrite(path, std::make_error_code(std::errc::too_many_symbolic_link_levels).message());
}

void checkWritable(const fs::path& path) {
  refuseWindowsPath(path);
  const fs::path target = targetOf(path);
  const fs::path folder = target.parent_path();
  if (!is_directory(folder))
    failToWrite(path, "there is no folder " + folder.string() +
                          (hintForMissing(folder).empty() ? "; create it first" : hintForMissing(folder)));
  // Each check asks the system once, since another build may be replacing the file.
  if (const fs::file_status found = status(target); exists(found) && !is_regular_file(found))
    failToWrite(path, "a folder or a device has that name");
  if (!isWritable(folder) || (!isWritable(target) && errno != ENOENT)) failToWrite(path, lastSystemError());
}

FileHandle lockFolderOf(const fs::path& file) {
  FileHandle folder = openFolder(targetOf(file).parent_path());
  if (folder) waitToLock(folder.get());
  return folder;
}

fs::path stagingPathOf(const fs::path& companion, const fs::path& file) {
  const auto [number, size, written] = stampOf(file).contents;
  return companion.parent_path() / fmt::format("{}{:x}-{:x}-{:x}-{:x}.aside", temporaryPrefix, number, size, written,
                                               std::hash<std::string>()(companion.filename().string()));
}

void abandonOutputs() {
  uncommitted().mutex.lock();
  std::error_code ignored;
  for (const fs::path& file : uncommitted().files) remove(file, ignored);
}

OutputFile::OutputFile(fs::path path) : path_(std::move(path)), target_(targetOf(path_)) {
  checkWritable(path_);
  const fs::path folder = target_.parent_path();
  const std::scoped_lock lock(uncommitted().mutex);
  if (uncommitted().cleanedFolders.insert(folder).second) removeStaleTemporaries(folder);
  // The counter starts at the time, so the name differs from any that an earlier process with the same id left.
  temporary_ = folder / fmt::format("{}{}-{:x}.tmp", temporaryPrefix, processTag(), uncommitted().next++);
  file_ = openFile(temporary_, "wbx");
  if (!file_) fail(lastSystemError());
  uncommitted().files.insert(temporary_);
  std::error_code ignored;  // Some file systems have no permissions.
  if (const fs::file_status old = status(target_); exists(old)) permissions(temporary_, old.permissions(), ignored);
}

OutputFile::~OutputFile() {
  file_.reset();
  const std::scoped_lock lock(uncommitted().mutex);
  std::error_code ignored;
  if (uncommitted().files.erase(temporary_) > 0) remove(temporary_, ignored);
}

void OutputFile::write(std::span<const std::byte> bytes) {
  if (!bytes.empty() && std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) < bytes.size()) fail(lastSystemError());
}

void OutputFile::writeAt(std::uint64_t position, std::span<const std::byte> bytes) {
  if (!seekFile(file_.get(), position)) fail(lastSystemError());
  write(bytes);
}

void OutputFile::close() {
  if (file_ && std::fclose(file_.release()) != 0) fail(lastSystemError());
}

void OutputFile::commit() {
  Commit alone;
  alone.add(*this);
  alone.run();
}

void OutputFile::fail(const std::string& cause) const { failToWrite(path_, cause); }

void Commit::add(OutputFile& file, std::span<const Companion> companions) {
  file.close();
  temporaries_.push_back(file.temporary_);
  for (const auto& [path, replacement] : companions) {
    if (replacement) replacement->close();
    if (replacement) temporaries_.push_back(replacement->temporary_);
  }
  entries_.push_back({&file, {companions.begin(), companions.end()}});
}

void Commit::addMoves(const Entry& entry, std::vector<Move>& moves) {
  const OutputFile& file = *entry.file;
  // Companions are moved away while the file is replaced. Each staging name identifies the file that the companion
  // describes.
  std::vector<Move> after;
  for (const auto& [path, replacement] : entry.companions) {
    const fs::path& target = replacement ? replacement->target_ : path;
    std::error_code absent;
    const bool wasThere = exists(symlink_status(target, absent));
    if (!replacement && !wasThere) continue;
    if (replacement && (!isThere(file.target_) || (wasThere && haveSameBytes(replacement->temporary_, target)))) {
      (isThere(file.target_) ? after : moves).push_back({replacement->temporary_, target, replacement});
      continue;
    }
    if (replacement) {
      moves.push_back({replacement->temporary_, stagingPathOf(target, file.temporary_), replacement, true});
      after.push_back({moves.back().to, target, replacement});
    }
    if (wasThere) moves.push_back({target, stagingPathOf(target, file.target_), nullptr, true});
    after.push_back({stagingPathOf(target, file.target_)});
  }
  moves.push_back({file.temporary_, file.target_, &file});
  moves.insert(moves.end(), after.begin(), after.end());
}

std::vector<Commit::Move> Commit::moves() const {
  std::vector<Move> moves;
  for (const Entry& entry : entries_) addMoves(entry, moves);
  for (const fs::path& path : removals_) moves.push_back({path});
  return moves;
}

void Commit::run() {
  const std::scoped_lock lock(uncommitted().mutex);
  // The child process inherits this lock, so that no later run removes or replaces the files that it has yet to move.
  const FileHandle folder = temporaries_.empty() ? nullptr : lockFolderOf(temporaries_[0]);
  const std::vector<Move> moves = this->moves();
  const auto step = [&](std::size_t i) { return make(moves[i]); };
  // Moves that failed in the child process are tried again here, where their cause can be reported.
  for (std::size_t i = detaches_ && moves.size() > 1 ? runStepsDetached(moves.size(), step) : 0; i < moves.size();
       ++i) {
    if (step(i)) continue;
    const FileError failure(moves[i].file ? moves[i].file->path() : moves[i].from,
                            "cannot be replaced: " + lastSystemError());
    for (; i > 0 && moves[i - 1].isStaging; --i) make({moves[i - 1].to, moves[i - 1].from});
    throw FileError(failure);
  }
  for (const fs::path& temporary : temporaries_) uncommitted().files.erase(temporary);
}

}  // namespace heightstack
