#include "app/support/input_file.hpp"

#include <algorithm>
#include <utility>

#include "app/support/errors.hpp"
#include "app/support/paths.hpp"
#include "app/support/system.hpp"

namespace heightstack {

InputFile::InputFile(std::filesystem::path path) : path_(std::move(path)) {
  std::error_code error;
  const std::filesystem::file_status status = std::filesystem::status(path_, error);
  if (error) fail(error.message() + hintForMissing(path_));
  if (!is_regular_file(status)) fail("it is not a regular file");
  size_ = file_size(path_, error);
  file_ = openFile(path_, "rb");
  if (!file_) fail(lastSystemError());
  buffer_.resize(std::clamp<std::uint64_t>(size_, 1, 32 << 10));
  std::setvbuf(file_.get(), buffer_.data(), _IOFBF, buffer_.size());
}

std::uint64_t InputFile::position() const { return positionIn(file_.get()); }

void InputFile::seek(std::uint64_t position) {
  if (position > size_) failAsTruncated();
  if (!seekFile(file_.get(), position)) fail(lastSystemError());
}

std::size_t InputFile::readSome(std::span<std::byte> target) {
  if (target.empty()) return 0;
  const std::size_t count = std::fread(target.data(), 1, target.size(), file_.get());
  if (std::ferror(file_.get()) != 0) fail(lastSystemError());
  return count;
}

std::size_t InputFile::readAt(std::uint64_t position, std::span<std::byte> target) const {
  const std::int64_t count = position < size_ ? readFileAt(file_.get(), position, target) : 0;
  if (count < 0) fail(lastSystemError());
  return count;
}

void InputFile::read(std::span<std::byte> target) {
  if (readSome(target) < target.size()) failAsTruncated();
}

std::string InputFile::head(std::size_t count) {
  std::string bytes(std::min<std::uint64_t>(count, size_), '\0');
  seek(0);
  read(std::as_writable_bytes(std::span(bytes)));
  seek(0);
  return bytes;
}

void InputFile::fail(const std::string& cause) const { throw FileError(path_, cause); }

void InputFile::failAsTruncated() const { fail("the file is truncated; save or copy it again"); }

}  // namespace heightstack
