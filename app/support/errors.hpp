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

class Cancelled : public std::runtime_error {
 public:
  Cancelled() : std::runtime_error("cancelled") {}
};

}  // namespace heightstack
