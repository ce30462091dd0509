#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace heightstack {

/// ASCII letters only: for extensions and keywords.
std::string lowerCase(std::string_view text);

/// The order people expect of names: "2_hills" before "10_rocks", whatever the letter case.
bool naturallyBefore(std::string_view left, std::string_view right);

/// Replaces control characters, so that a name can neither command the terminal nor forge a line.
std::string printable(std::string_view text);

bool hasAsciiControls(std::string_view text);

/// In lower case, with its dot.
inline std::string extensionOf(const std::filesystem::path& path) { return lowerCase(path.extension().string()); }

/// A file's name without its extension, which may have two parts, as `.hgt.zip` has. The files of an ArcInfo grid are
/// named by their folder.
std::string stemOf(const std::filesystem::path& path);

/// Whether a byte of UTF-8 belongs to the letter before it.
constexpr bool continuesLetter(char byte) { return (static_cast<unsigned char>(byte) & 0xc0) == 0x80; }

/// Its parts between spaces.
std::vector<std::string_view> wordsIn(std::string_view text);

/// Whatever the letter case. The extensions are in lower case, with spaces between.
bool hasExtensionAmong(const std::filesystem::path& path, std::string_view extensions);

/// The known word that the fewest typing mistakes turn into this one.
std::string_view nearestTo(std::string_view word, std::span<const std::string_view> known);

/// Such as "1 layer" and "2 layers".
std::string counted(std::size_t count, std::string_view noun);

}  // namespace heightstack
