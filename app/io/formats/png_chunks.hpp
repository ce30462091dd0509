// Reads and writes the chunks of a PNG file, with their checksums.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <span>
#include <string_view>

#include "app/support/input_file.hpp"
#include "app/support/output_file.hpp"

namespace heightstack {

inline constexpr std::string_view pngSignature = "\x89PNG\r\n\x1a\n";

class PngChunkReader {
 public:
  /// Starts at the first chunk.
  explicit PngChunkReader(InputFile& file);

  std::string_view type() const { return {start_.data() + 4, 4}; }
  std::uint32_t remaining() const { return remaining_; }

  /// Reads as much of this chunk as fits, and returns the number of bytes.
  std::size_t read(std::span<std::byte> target);
  /// Passes over the rest of this chunk, verifies its checksum, and starts the next.
  void next();
  /// Verifies every chunk from here to the end of the image.
  void finish();

 private:
  void start();
  void verify();

  InputFile* file_;
  std::array<char, 8> start_{};
  std::uint32_t remaining_ = 0;
  std::uint32_t checksum_ = 0;
};

std::array<std::byte, 4> bigEndianBytes(std::uint32_t number);

using ByteSink = std::function<void(std::span<const std::byte>)>;
void writePngChunk(const ByteSink& write, std::string_view type, std::span<const std::byte> data);

}  // namespace heightstack
