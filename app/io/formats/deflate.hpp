// Compresses blocks of a raster with deflate.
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

/// Compresses with ISA-L, which is the fastest, and as compact as any where bytes seldom repeat.
std::vector<std::byte> deflate(std::span<const std::uint8_t> bytes, Deflated form);
/// Compresses a part with libdeflate, which is several times slower, and saves up to a fifth where bytes often repeat.
std::vector<std::byte> deflateRepetitive(std::span<const std::uint8_t> bytes, bool isLast);

/// Writes each byte minus the one before it, plus `bias`. TIFF's float predictor and OpenEXR both use this.
void takeDifferences(std::span<const std::uint8_t> bytes, std::uint8_t bias, std::uint8_t* target);

}  // namespace heightstack
