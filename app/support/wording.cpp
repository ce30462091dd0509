#include "app/support/wording.hpp"

#include <algorithm>
#include <array>

namespace heightstack {
namespace {

template <class Word>
std::string withSettingsWorded(std::string_view message, const Word& word) {
  constexpr std::string_view opening = "⟨";
  constexpr std::string_view closing = "⟩";
  std::string worded;
  for (std::size_t start = message.find(opening); start != std::string_view::npos; start = message.find(opening)) {
    worded += message.substr(0, start);
    message.remove_prefix(start + opening.size());
    const std::string_view key = message.substr(0, message.find_first_not_of("abcdefghijklmnopqrstuvwxyz_"));
    const bool isSetting = !key.empty() && message.substr(key.size()).starts_with(closing);
    worded += isSetting ? word(std::string(key)) : std::string(opening);
    if (isSetting) message.remove_prefix(key.size() + closing.size());
  }
  return worded.append(message);
}

std::string asOption(std::string key) {
  std::ranges::replace(key, '_', '-');
  return "--" + key;
}

}  // namespace

std::string wordedAsOptions(std::string_view message) { return withSettingsWorded(message, asOption); }

std::string wordedAsLabels(std::string_view message) {
  return withSettingsWorded(message, [](std::string key) {
    if (std::ranges::contains(std::array{"memory", "device", "exclude"}, key)) return asOption(key);
    std::ranges::replace(key, '_', ' ');
    return "\"" + key + "\"";
  });
}

}  // namespace heightstack
