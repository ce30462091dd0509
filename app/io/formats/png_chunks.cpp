#include "app/io/formats/png_chunks.hpp"

#include <fmt/core.h>
#include <isa-l/crc.h>

#include <algorithm>

#include "app/io/formats/byte_order.hpp"

namespace heightstack {
namespace {

std::uint32_t continued(std::uint32_t checksum, std::span<const std::byte> bytes) {
  return crc32_gzip_refl(checksum, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
}

std::uint32_t checksumOfType(std::string_view type) { return continued(0, std::as_bytes(std::span(type))); }

}  // namespace

PngChunkReader::PngChunkReader(InputFile& file) : file_(&file) {
  file.seek(pngSignature.size());
  start();
}

void PngChunkReader::start() {
  file_->read(std::as_writable_bytes(std::span(start_)));
  remaining_ = numberAt(start_.data(), 4, std::endian::big);
  checksum_ = checksumOfType(type());
  if (!std::ranges::all_of(type(), [](char letter) { return (letter | 0x20) >= 'a' && (letter | 0x20) <= 'z'; })) {
    file_->fail("it is damaged: a chunk has no name");
  }
}

std::size_t PngChunkReader::read(std::span<std::byte> target) {
  target = target.first(std::min<std::size_t>(target.size(), remaining_));
  file_->read(target);
  checksum_ = continued(checksum_, target);
  remaining_ -= target.size();
  return target.size();
}

void PngChunkReader::verify() {
  std::array<std::byte, 8192> bytes;
  while (remaining_ > 0) read(bytes);
  file_->read(std::span(bytes).first(4));
  // Comments and colour profiles change no sample, and other programs open files in which those are damaged.
  const bool matters = type()[0] <= 'Z' || type() == "tRNS";
  if (matters && numberAt(bytes.data(), 4, std::endian::big) != checksum_) {
    file_->fail(fmt::format("it is damaged: the checksum of its {} chunk is wrong", type()));
  }
}

void PngChunkReader::next() {
  verify();
  start();
}

void PngChunkReader::finish() {
  while (type() != "IEND") next();
  verify();
}

std::array<std::byte, 4> bigEndianBytes(std::uint32_t number) {
  auto bytes = std::bit_cast<std::array<std::byte, 4>>(number);
  std::ranges::reverse(bytes);
  return bytes;
}

void writePngChunk(const ByteSink& write, std::string_view type, std::span<const std::byte> data) {
  write(bigEndianBytes(data.size()));
  write(std::as_bytes(std::span(type)));
  write(data);
  write(bigEndianBytes(continued(checksumOfType(type), data)));
}

}  // namespace heightstack
