// The file formats, behind one reader and one writer interface. A new one is a file in formats/ and a line in
// formats.cpp.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "app/io/sidecar.hpp"
#include "app/raster/reader.hpp"
#include "app/stack/stack.hpp"
#include "app/support/input_file.hpp"
#include "app/support/output_file.hpp"

namespace heightstack {

/// A file to be read, and what is known of it from elsewhere.
struct Source {
  InputFile file;
  ReadHints hints;
  std::optional<Sidecar> sidecar;
  int nesting = 0;  ///< How many VRTs, one within another, lead to it.
};

struct InputFormat {
  std::string_view name;
  std::string_view extensions;  ///< In lower case, with spaces between.
  /// Whether a file's first bytes are this format's. Null for a format that only its extension tells.
  bool (*recognises)(std::string_view head);
  /// Its signature is too long to turn up by chance in a file that has none.
  bool unmistakable;
  ReaderPointer (*open)(Source source);
};

/// Takes the rows of a raster, north first, in any number of calls.
class RasterWriter {
 public:
  RasterWriter() = default;
  RasterWriter(const RasterWriter&) = delete;
  RasterWriter& operator=(const RasterWriter&) = delete;
  virtual ~RasterWriter() = default;

  /// Until the last, rows must come in multiples of this. The file is then the same however they are cut.
  virtual int rowsAtOnce() const { return 1; }
  virtual void write(const Rows& rows) = 0;
};

using WriterPointer = std::unique_ptr<RasterWriter>;

struct OutputHeader {
  Size size;
  Georeference place;  ///< North up. A grid that is nowhere on the Earth has its south-west sample at the origin.
  SampleType type = SampleType::f32;
  int channels = 1;          ///< Interleaved.
  bool holdsHeights = true;  ///< Or else it is a map, whose whole numbers are 0 at voids.
  float lowest = 0;          ///< Of its values, for a format that must find a number to mark voids with.
  bool compresses = false;   ///< Where its format leaves that open.
  bool repeatsAsRgb = false;
};

/// The file beside a raster that states what its format cannot.
enum class Companion : std::uint8_t { none, sidecar, projection };

struct OutputFormat {
  std::string_view extensions;
  SampleType type;  ///< u16 for greys over a range, and f32 for metres.
  bool holdsVoids;
  bool needsLowest;
  Companion companion;
  WriterPointer (*open)(OutputFile& file, const OutputHeader& header);
};

/// By the file's contents where they tell, since extensions are often wrong. Throws FileError.
const InputFormat& inputFormatOf(InputFile& file);
/// Throws UsageError.
const OutputFormat& outputFormatOf(const std::filesystem::path& path);

bool hasHeightmapExtension(const std::filesystem::path& path);
/// Such as "PNG, JPEG": those that need GDAL, or those that do not.
std::string inputFormatNames(bool needingGdal);
/// Such as ".png .r16".
std::string outputExtensions();

}  // namespace heightstack
