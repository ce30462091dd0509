#include "app/io/formats/deflate.hpp"

#include <isa-l/igzip_lib.h>
#include <libdeflate.h>
#include <zlib.h>

#include <algorithm>
#include <memory>
#include <stdexcept>
#include <utility>

#include "kernels/buffer.hpp"

namespace heightstack {
namespace {

/// Makes a finished stream continuable, since libdeflate always ends its streams. Only inflating can find the final
/// block's flag and the bit at which that block ends.
void leaveOpen(std::vector<std::byte>& deflated, std::size_t inflatedBytes) {
  const Buffer<std::uint8_t> discarded(cpuBackend(), inflatedBytes + 1);
  z_stream stream{.next_in = reinterpret_cast<Bytef*>(deflated.data()),
                  .avail_in = static_cast<uInt>(deflated.size()),
                  .next_out = discarded.data(),
                  .avail_out = static_cast<uInt>(discarded.size())};
  if (inflateInit2(&stream, -MAX_WBITS) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, int (*)(z_stream*)> ending(&stream, inflateEnd);
  std::size_t start = 0;
  std::size_t end = 0;
  for (bool isLast = false; !isLast; isLast = (stream.data_type & 64) != 0) {
    if (inflate(&stream, Z_BLOCK) != Z_OK) throw std::runtime_error("zlib could not read a compressed block");
    start = std::exchange(end, 8 * stream.total_in - (stream.data_type & 7));
  }
  deflated[start / 8] &= ~(std::byte{1} << start % 8);
  // An empty stored block pads to a byte boundary. It has three zero bits, its length, and the complement of its
  // length.
  deflated.resize((end + 3 + 7) / 8 + 2);
  deflated.insert(deflated.end(), 2, std::byte{0xff});
}

}  // namespace

std::vector<std::byte> deflate(std::span<const std::uint8_t> bytes, Deflated form) {
  const Buffer<std::uint8_t> scratch(cpuBackend(), ISAL_DEF_LVL2_DEFAULT);
  std::vector<std::byte> deflated(bytes.size() + bytes.size() / 8 + 1024);
  const auto stream = std::make_unique<isal_zstream>();
  isal_deflate_init(stream.get());
  stream->level = 2;
  stream->level_buf = scratch.data();
  stream->level_buf_size = scratch.size();
  stream->gzip_flag = form == Deflated::zlib ? IGZIP_ZLIB : IGZIP_DEFLATE;
  stream->next_in = const_cast<std::uint8_t*>(bytes.data());
  stream->next_out = reinterpret_cast<std::uint8_t*>(deflated.data());
  stream->avail_out = deflated.size();
  const auto compress = [&](std::size_t count, bool endsStream) {
    stream->avail_in = count;
    stream->flush = endsStream ? NO_FLUSH : SYNC_FLUSH;
    stream->end_of_stream = endsStream ? 1 : 0;
    if (isal_deflate(stream.get()) != COMP_OK || stream->avail_out == 0)
      throw std::runtime_error("ISA-L could not compress a block");
  };
  // When ISA-L 2.30's main loop starts a stream, it hashes the stream's address by mistake, so about one block in
  // 30,000 would differ from run to run. A start too short for that loop avoids it.
  const std::size_t start = std::min<std::size_t>(bytes.size(), 12);
  compress(start, false);
  compress(bytes.size() - start, form != Deflated::part);
  deflated.resize(stream->total_out);
  return deflated;
}

std::vector<std::byte> deflateRepetitive(std::span<const std::uint8_t> bytes, bool isLast) {
  const std::unique_ptr<libdeflate_compressor, void (*)(libdeflate_compressor*)> compressor(
      libdeflate_alloc_compressor(4), libdeflate_free_compressor);
  if (!compressor) throw std::bad_alloc();
  std::vector<std::byte> deflated(libdeflate_deflate_compress_bound(compressor.get(), bytes.size()));
  deflated.resize(
      libdeflate_deflate_compress(compressor.get(), bytes.data(), bytes.size(), deflated.data(), deflated.size()));
  if (!isLast) leaveOpen(deflated, bytes.size());
  return deflated;
}

void takeDifferences(std::span<const std::uint8_t> bytes, std::uint8_t bias, std::uint8_t* target) {
  target[0] = bytes[0];
  for (std::size_t i = 1; i < bytes.size(); ++i) target[i] = bytes[i] - bytes[i - 1] + bias;
}

}  // namespace heightstack
