#include "tests/fuzz/targets.hpp"

#include <zlib.h>

#include <fstream>
#include <functional>

#include "app/cli/values.hpp"
#include "app/io/formats/byte_order.hpp"
#include "app/io/formats/netcdf_length.hpp"
#include "app/io/formats/png_chunks.hpp"
#include "app/io/open_raster.hpp"
#include "app/io/tile_names.hpp"
#include "app/raster/raster_stats.hpp"
#include "app/raster/units.hpp"
#include "app/stack/stack_file.hpp"
#include "app/support/system.hpp"

namespace heightstack::test {
namespace {

namespace fs = std::filesystem;

fs::path written(const fs::path& path, std::string_view bytes) {
  std::ofstream(path, std::ios::binary) << bytes;
  return path;
}

/// Says whether the bytes were taken.
bool attempt(const std::function<void()>& parse) {
  try {
    parse();
    return true;
  } catch (const FileError&) {
    return false;
  } catch (const UsageError&) {
    return false;
  }
}

void readRaster(const fs::path& path) {
  attempt([&] {
    RasterStats stats;
    const ReaderPointer reader = withStats(openRaster(path, {}), stats);
    // A build refuses what takes more than its budget to read.
    if (reader->header().size.cells() > 1 << 20 || reader->header().workingBytes > 64 << 20) return;
    forEachBand(*reader, [](int /*firstRow*/, Planes /*planes*/) {});
  });
}

std::string textOfNumber(std::uint32_t number) {
  const auto bytes = bigEndianBytes(number);
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

std::string chunkOf(std::string_view type, std::string_view data) {
  const std::string body = std::string(type) + std::string(data);
  return textOfNumber(data.size()) + body +
         textOfNumber(crc32(0, reinterpret_cast<const Bytef*>(body.data()), body.size()));
}

/// From the fields of its header and its filtered rows, since chance would not get past the checksums.
std::string pngOf(std::string_view bytes) {
  const std::string_view rows = bytes.substr(std::min<std::size_t>(bytes.size(), 13));
  uLongf size = compressBound(rows.size());
  std::string deflated(size, '\0');
  compress2(reinterpret_cast<Bytef*>(deflated.data()), &size, reinterpret_cast<const Bytef*>(rows.data()), rows.size(),
            0);
  return std::string(pngSignature) + chunkOf("IHDR", bytes.substr(0, 13)) + chunkOf("IDAT", deflated.substr(0, size)) +
         chunkOf("IEND", "");
}

/// Whatever is read must be written so that it reads back the same, with its trivia and without.
void readStack(const fs::path& path) {
  Stack stack;
  if (!attempt([&] { stack = readStackFile(path); })) return;
  for (const bool keepsTrivia : {true, false}) {
    if (!keepsTrivia) stack.written = {};
    for (LayerSettings& layer : stack.layers) layer.written = keepsTrivia ? layer.written : SourceText{};
    std::string text;
    if (!attempt([&] { text = stackFileText(stack, path); })) return;
    if (readStackFile(written(path, text)) != stack) throw std::logic_error("it reads back otherwise:\n" + text);
  }
}

void readWords(std::string_view text, const fs::path& folder) {
  const auto tryEach = [&](const auto&... parsers) { (attempt([&] { parsers(text); }), ...); };
  tryEach(parseShare, parsePositive, parseHeight, parseSection, parseCellSize, parseBounds, parseSize, parseRange,
          parseDirection, parseCell, parseBytes, unitNamed, printable, wordsIn, tileNameOf, stemOf, hasEnded);
  const std::string_view first = text.substr(0, text.size() / 2);
  const std::string_view second = text.substr(first.size());
  if (naturallyBefore(first, second) && naturallyBefore(second, first)) throw std::logic_error("each is the earlier");
  if (text.find_first_of(std::string_view("/\0", 2)) != std::string_view::npos || text.size() > 100) return;
  // Only its name places an SRTM tile.
  const fs::path tile = written(folder / (std::string(text) + ".hgt"), "");
  resize_file(tile, 2 * 1201 * 1201);
  readRaster(tile);
  remove(tile);
}

}  // namespace

void feedParser(std::string_view target, std::string_view bytes, const fs::path& folder) {
  if (target == "words") return readWords(bytes, folder);
  if (target == "pixels") return readRaster(written(folder / "a.png", pngOf(bytes)));
  const fs::path path = written(folder / (target == "json" ? "a.raw.json" : "a." + std::string(target)), bytes);
  if (target == "toml") return readStack(path);
  if (target == "json") return readRaster(written(folder / "a.raw", std::string(144, '\1')));
  if (target != "nc") return readRaster(path);
  // The rest of that format is the NetCDF library's to read.
  attempt([&] {
    InputFile file(path);
    checkNetCdfLength(file);
  });
}

}  // namespace heightstack::test
