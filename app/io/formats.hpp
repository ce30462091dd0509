// Every file format lies behind one reader interface and one writer interface. A new format is a file in formats/ and a
// line in formats.cpp.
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

/// A file to be read, with what options and its sidecar say about it.
struct Source {
  InputFile file;
  ReadHints hints;
  std::optional<Sidecar> sidecar;
  int nesting = 0;  ///< The number of nested VRTs that lead to this file.
};

struct InputFormat {
  std::string_view name;
  std::string_view extensions;  ///< The extensions are in lower case, separated by spaces.
  /// Tests a file's first bytes. It is null for a format that has no signature, and is known only by its extension.
  bool (*recognises)(std::string_view head);
  /// The signature is too long to occur by chance in a file of a format that has none.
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

  /// Every call but the last must pass a multiple of this many rows. The file then does not depend on how they are
  /// split.
  virtual int rowsAtOnce() const { return 1; }
  virtual void write(const Rows& rows) = 0;
};

using WriterPointer = std::unique_ptr<RasterWriter>;

struct OutputHeader {
  Size size;
  /// The transform is north up. A grid with no georeferencing has its south-west sample at the origin.
  Georeference place;
  SampleType type = SampleType::f32;
  int channels = 1;          ///< Channels are interleaved.
  bool holdsHeights = true;  ///< If false, the raster is a map, whose integers are 0 at voids.
  float lowest = 0;          ///< The lowest value, for a format that must choose a nodata value below it.
  bool compresses = false;   ///< This applies only to formats in which compression is optional.
  bool repeatsAsRgb = false;
};

/// The file beside a raster that states what its format cannot.
enum class Companion : std::uint8_t { none, sidecar, projection };

struct OutputFormat {
  std::string_view extensions;
  SampleType type;  ///< The type is u16 for greys over a range, and f32 for metres.
  bool holdsVoids;
  bool needsLowest;
  Companion companion;
  WriterPointer (*open)(OutputFile& file, const OutputHeader& header);
};

/// Identifies a file by its contents where it can, since extensions are often wrong. Throws FileError.
const InputFormat& inputFormatOf(InputFile& file);
/// Returns the format of a path's extension. Throws UsageError if there is none.
const OutputFormat& outputFormatOf(const std::filesystem::path& path);

bool hasHeightmapExtension(const std::filesystem::path& path);
/// Returns the names of the formats that need GDAL, or of those that do not, such as "PNG, JPEG".
std::string inputFormatNames(bool needingGdal);
/// Returns the extensions that can be written, such as ".png .r16".
std::string outputExtensions();

}  // namespace heightstack
