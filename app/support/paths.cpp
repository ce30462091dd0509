#include "app/support/paths.hpp"

#include <algorithm>
#include <cctype>
#include <optional>

#include "app/support/errors.hpp"
#include "app/support/system.hpp"
#include "app/support/text.hpp"

namespace heightstack {
namespace {

namespace fs = std::filesystem;

std::optional<fs::path> inOtherCase(const fs::path& path) {
  fs::path found;
  for (const fs::path& part : path) {
    if (isThere(found / part)) {
      found /= part;
      continue;
    }
    std::error_code unreadable;
    const fs::directory_iterator entries(found.empty() ? "." : found, unreadable);
    const auto match = std::find_if(begin(entries), end(entries), [&](const fs::directory_entry& entry) {
      return lowerCase(entry.path().filename().string()) == lowerCase(part.string());
    });
    if (match == end(entries)) return std::nullopt;
    found /= match->path().filename();
  }
  return found == path ? std::nullopt : std::optional(found);
}

}  // namespace

fs::path withHomeExpanded(const fs::path& typed) {
  if (typed.empty() || *typed.begin() != "~") return typed;
  if (homeFolder().empty()) throw FileError(typed, "~ stands for the home folder, and HOME is not set");
  return homeFolder().string() + typed.string().substr(1);
}

bool isWindowsPath(const fs::path& path) {
  return std::ranges::any_of(path, [](const fs::path& part) {
    const std::string text = part.string();
    const bool isDrive = text.size() >= 2 && std::isalpha(static_cast<unsigned char>(text[0])) != 0 && text[1] == ':' &&
                         (text.size() == 2 || text[2] == '\\');
    return isDrive || text.starts_with(R"(\\)");
  });
}

std::string hintForMissing(const fs::path& path) {
  if (isWindowsPath(path)) return "; it is a Windows path, so give the place that it has on this system";
  std::string slashed = path.string();
  std::ranges::replace(slashed, '\\', '/');
  if (slashed != path.string() && isThere(slashed)) return "; write it with / in place of the \\ of Windows";
  const std::optional<fs::path> other = inOtherCase(slashed);
  return other ? "; letter case matters here, so did you mean " + other->string() + "?" : "";
}

}  // namespace heightstack
