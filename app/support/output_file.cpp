#include "app/support/output_file.hpp"

#include <fmt/core.h>

#include <random>
#include <set>
#include <utility>

#include "app/support/errors.hpp"
#include "app/support/system.hpp"

namespace heightstack {
namespace {

namespace fs = std::filesystem;

struct Uncommitted {
  std::recursive_mutex mutex;
  std::set<fs::path> files;
};

/// Never destroyed, since an interruption may come while the program ends.
Uncommitted& uncommitted() {
  static auto* const all = new Uncommitted;
  return *all;
}

[[noreturn]] void failToWrite(const fs::path& path, const std::string& cause) {
  throw FileError(path, "cannot be written: " + cause);
}

fs::path targetOf(const fs::path& path) {
  std::error_code error;
  fs::path target = weakly_canonical(absolute(path), error);
  if (error) failToWrite(path, error.message());
  return target;
}

}  // namespace

void checkWritable(const fs::path& path) {
  const fs::path target = targetOf(path);
  const fs::path folder = target.parent_path();
  if (!is_directory(folder)) failToWrite(path, "there is no folder " + folder.string() + "; create it first");
  if (exists(target) && !is_regular_file(target)) failToWrite(path, "a folder or a device has that name");
  if (!isWritable(folder) || (exists(target) && !isWritable(target))) failToWrite(path, lastSystemError());
}

std::unique_lock<std::recursive_mutex> commitTogether() { return std::unique_lock(uncommitted().mutex); }

void abandonOutputs() {
  uncommitted().mutex.lock();
  std::error_code ignored;
  for (const fs::path& file : uncommitted().files) remove(file, ignored);
}

OutputFile::OutputFile(fs::path path) : path_(std::move(path)), target_(targetOf(path_)) {
  checkWritable(path_);
  // Hidden, so that it is no layer of its folder meanwhile.
  temporary_ = target_.parent_path() / fmt::format(".heightstack-{:08x}.tmp", std::random_device()());
  const std::unique_lock lock = commitTogether();
  file_.reset(std::fopen(temporary_.c_str(), "wbx"));
  if (!file_) fail(lastSystemError());
  uncommitted().files.insert(temporary_);
  std::error_code ignored;  // Some file systems have no permissions.
  if (exists(target_)) permissions(temporary_, status(target_).permissions(), ignored);
}

OutputFile::~OutputFile() {
  file_.reset();
  const std::unique_lock lock = commitTogether();
  std::error_code ignored;
  if (uncommitted().files.erase(temporary_) > 0) remove(temporary_, ignored);
}

void OutputFile::write(std::span<const std::byte> bytes) {
  if (!bytes.empty() && std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) < bytes.size()) fail(lastSystemError());
}

void OutputFile::writeAt(std::uint64_t position, std::span<const std::byte> bytes) {
  if (std::fseek(file_.get(), static_cast<long>(position), SEEK_SET) != 0) fail(lastSystemError());
  write(bytes);
}

void OutputFile::close() {
  if (file_ && std::fclose(file_.release()) != 0) fail(lastSystemError());
}

void OutputFile::commit() {
  close();
  const std::unique_lock lock = commitTogether();
  std::error_code error;
  rename(temporary_, target_, error);
  if (error) fail(error.message());
  uncommitted().files.erase(temporary_);
}

void OutputFile::fail(const std::string& cause) const { failToWrite(path_, cause); }

}  // namespace heightstack
