#include "app/support/text.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>
#include <vector>

namespace heightstack {
namespace {

constexpr std::string_view digits = "0123456789";

/// Takes the leading digits off `text`, and gives them without leading zeros.
std::string_view takeNumber(std::string_view& text) {
  std::string_view number = text.substr(0, text.find_first_not_of(digits));
  text.remove_prefix(number.size());
  number.remove_prefix(std::min(number.find_first_not_of('0'), number.size()));
  return number;
}

int compareNaturally(std::string_view left, std::string_view right) {
  while (!left.empty() && !right.empty()) {
    if (digits.contains(left[0]) && digits.contains(right[0])) {
      const std::string_view a = takeNumber(left);
      const std::string_view b = takeNumber(right);
      if (a.size() != b.size()) return a.size() < b.size() ? -1 : 1;
      if (a != b) return a.compare(b);
    } else {
      if (left[0] != right[0]) return left.compare(right);
      left.remove_prefix(1);
      right.remove_prefix(1);
    }
  }
  return left.compare(right);
}

/// Returns an edit distance in which an insertion or a deletion costs 1, and a substitution 2.
std::size_t editsBetween(std::string_view from, std::string_view to) {
  std::vector<std::size_t> edits(to.size() + 1);
  std::ranges::iota(edits, 0);
  for (const char letter : from) {
    std::size_t diagonal = edits[0]++;
    for (std::size_t i = 1; i < edits.size(); ++i) {
      diagonal = std::exchange(edits[i], letter == to[i - 1] ? diagonal : std::min(edits[i], edits[i - 1]) + 1);
    }
  }
  return edits.back();
}

}  // namespace

std::string lowerCase(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return lower;
}

bool naturallyBefore(std::string_view left, std::string_view right) {
  const int order = compareNaturally(lowerCase(left), lowerCase(right));
  return order != 0 ? order < 0 : left < right;
}

std::string printable(std::string_view text) {
  std::string safe;
  for (const unsigned char byte : text) {
    // U+0080 to U+009F are controls too.
    const bool endsWideControl = byte >= 0x80 && byte < 0xa0 && safe.ends_with('\xc2');
    if (endsWideControl) safe.pop_back();
    safe += byte < ' ' || byte == 0x7f || endsWideControl ? '?' : static_cast<char>(byte);
  }
  return safe;
}

bool hasAsciiControls(std::string_view text) {
  return std::ranges::any_of(text, [](unsigned char byte) { return byte < ' ' || byte == 0x7f; });
}

std::string stemOf(const std::filesystem::path& path) {
  if (extensionOf(path) == ".adf") return absolute(path).lexically_normal().parent_path().filename().string();
  return (hasExtensionAmong(path, ".zip .gz") ? path.stem() : path).stem().string();
}

std::u32string lettersOf(std::string_view text) {
  std::u32string letters;
  for (std::size_t i = 0; i < text.size();) {
    const auto first = static_cast<unsigned char>(text[i++]);
    unsigned letter = first & 0x7fU >> std::countl_one(first);
    for (; i < text.size() && continuesLetter(text[i]); ++i) letter = letter << 6 | (text[i] & 0x3f);
    letters += static_cast<char32_t>(letter & 0x1fffff);
  }
  return letters;
}

std::vector<std::string_view> wordsIn(std::string_view text) {
  std::vector<std::string_view> words;
  while (!text.empty()) {
    words.push_back(text.substr(0, text.find(' ')));
    text.remove_prefix(std::min(words.back().size() + 1, text.size()));
  }
  return words;
}

bool hasExtensionAmong(const std::filesystem::path& path, std::string_view extensions) {
  const std::string name = lowerCase(path.filename().string());
  return std::ranges::any_of(wordsIn(extensions),
                             [&](std::string_view extension) { return name.ends_with(extension); });
}

std::string_view nearestTo(std::string_view word, std::span<const std::string_view> known) {
  const std::string lower = lowerCase(word);
  return std::ranges::min(known, {}, [&](std::string_view other) {
    return static_cast<double>(editsBetween(lower, other)) / static_cast<double>(lower.size() + other.size());
  });
}

std::string counted(std::size_t count, std::string_view noun) {
  return std::to_string(count) + " " + std::string(noun) + (count == 1 ? "" : "s");
}

}  // namespace heightstack
