// Unsaved work, kept on disk in case the program dies before it can ask about saving.
#pragma once

#include <filesystem>
#include <future>
#include <memory>
#include <optional>

#include "app/stack/stack.hpp"
#include "app/support/file_handle.hpp"

namespace heightstack {

/// A stack file in the user's state folder, and a lock beside it that says whose it is. The lock's text is the path of
/// the file that was being edited.
class Recovery {
 public:
  /// Creates a recovery that holds nothing yet.
  Recovery();
  /// Returns the newest recovery left by a program that has died, or null. No other window will be offered it
  /// meanwhile.
  static std::unique_ptr<Recovery> abandoned();

  /// Starts to write the stack and its paint on another thread. It requires isReady(), and throws FileError.
  void keep(const Stack& stack, const std::optional<std::filesystem::path>& original);
  bool isKeeping() const { return keeping_.valid(); }
  /// Returns whether the last keep() has ended, and throws what that threw.
  bool isReady();
  void discard();

  const std::filesystem::path& stackFile() const { return file_; }
  std::optional<std::filesystem::path> original() const;

 private:
  std::filesystem::path lockFile() const;

  std::filesystem::path file_;
  FileHandle lock_;
  std::future<void> keeping_;
};

}  // namespace heightstack
