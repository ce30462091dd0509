// Compressing a raster's blocks.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace heightstack {

enum class Deflated : std::uint8_t {
  zlib,      ///< A whole stream, with its header and checksum.
  part,      ///< Bare blocks that end on a byte boundary, so that the next part's can follow.
  lastPart,  ///< Bare blocks that end their stream.
};

/// With ISA-L, which is the fastest, and as tight as any where bytes seldom repeat.
std::vector<std::byte> deflate(std::span<const std::uint8_t> bytes, Deflated form);
/// With libdeflate, which takes some times as long, and saves up to a fifth where they often do. A part or the last.
std::vector<std::byte> deflateRepetitive(std::span<const std::uint8_t> bytes, bool isLast);

/// Each byte less the one before it, plus `bias`: the predictor of TIFF's floats, and of OpenEXR.
void takeDifferences(std::span<const std::uint8_t> bytes, std::uint8_t bias, std::uint8_t* target);

}  // namespace heightstack
