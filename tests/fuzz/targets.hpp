// Each parser, as a function of some bytes. It may refuse them with a message, and must do nothing worse.
#pragma once

#include <filesystem>
#include <string_view>

namespace heightstack::test {

/// A target is the extension of a raster, such as "asc", or one of "pixels", "json", "toml" and "words".
/// It writes its files in `folder`, and throws only for a fault of the parser's.
void feedParser(std::string_view target, std::string_view bytes, const std::filesystem::path& folder);

}  // namespace heightstack::test
