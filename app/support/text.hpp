#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace heightstack {

/// Lowers only ASCII letters, which suits extensions and keywords.
std::string lowerCase(std::string_view text);

/// Compares names in natural order, so that "2_hills" comes before "10_rocks", whatever the letter case.
bool naturallyBefore(std::string_view left, std::string_view right);

/// Replaces control characters, so that a name can neither command the terminal nor forge a line.
std::string printable(std::string_view text);

bool hasAsciiControls(std::string_view text);

/// Returns the extension in lower case, with its dot.
inline std::string extensionOf(const std::filesystem::path& path) { return lowerCase(path.extension().string()); }

/// Returns a file's name without its extension, which may have two parts, as `.hgt.zip` has. The files of an ArcInfo
/// grid are named by their folder.
std::string stemOf(const std::filesystem::path& path);

/// Returns whether a byte of UTF-8 belongs to the letter before it.
constexpr bool continuesLetter(char byte) { return (static_cast<unsigned char>(byte) & 0xc0) == 0x80; }

/// Decodes UTF-8. Bytes that are no UTF-8 give some letter.
std::u32string lettersOf(std::string_view text);

/// Splits text at spaces.
std::vector<std::string_view> wordsIn(std::string_view text);

/// Matches a file's extension in any letter case. `extensions` are in lower case, separated by spaces.
bool hasExtensionAmong(const std::filesystem::path& path, std::string_view extensions);

/// Returns the known word that the fewest typing mistakes turn into this one.
std::string_view nearestTo(std::string_view word, std::span<const std::string_view> known);

/// Returns a count with its noun, such as "1 layer" or "2 layers".
std::string counted(std::size_t count, std::string_view noun);

}  // namespace heightstack
