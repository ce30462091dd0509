// Errors are thrown with their cause and the way out, and caught at the command or the window.
#pragma once

#include <filesystem>
#include <stdexcept>
#include <string>

namespace heightstack {

/// The call was wrong, whatever the files hold.
class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

class FileError : public std::runtime_error {
 public:
  FileError(const std::filesystem::path& path, const std::string& cause)
      : std::runtime_error(path.string() + ": " + cause) {}
};

/// The file may well be sound, but holds no heightmap that can be read. A folder is built without it.
class NotAHeightmap : public FileError {
 public:
  using FileError::FileError;
};

class Cancelled : public std::runtime_error {
 public:
  Cancelled() : std::runtime_error("cancelled") {}
};

}  // namespace heightstack
