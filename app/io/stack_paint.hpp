// A stack's paint, which lies in the folder NAME.paint beside the stack file NAME.toml.
#pragma once

#include <filesystem>

#include "app/stack/stack.hpp"
#include "app/support/output_file.hpp"

namespace heightstack {

std::filesystem::path paintFolderOf(const std::filesystem::path& stackFile);

/// Reads all paint that has no image yet. A failure is kept as that paint's problem.
void loadPaint(Stack& stack);

/// Writes a stack file and its paint, all or none of them. The only files of paint that it replaces or removes are
/// those that it wrote for the stack at that path, and that no other stack file beside it names. Throws FileError.
void saveStack(Stack stack, const std::filesystem::path& path, Commit commit = {});

}  // namespace heightstack
