// Every raster is read through this interface, which gives a header, and then rows on demand.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "app/raster/georeference.hpp"
#include "app/raster/range.hpp"
#include "app/raster/raster.hpp"
#include "app/raster/spill_pool.hpp"

namespace heightstack {

/// No raster and no grid has a longer side.
inline constexpr int maxSide = 1'000'000;

/// Throws FileError unless both sides lie from 1 to maxSide.
Size checkedSize(const std::filesystem::path& path, std::int64_t width, std::int64_t height);

enum class RasterKind : std::uint8_t {
  image,        ///< The samples are greys, which a range turns into metres.
  measured,     ///< The samples are heights.
  floats,       ///< The samples are greys if all lie within -0.1 to 1.1, and otherwise heights.
  placedImage,  ///< The picture has a world file. It holds greys if its layer has a range, and otherwise heights.
};

constexpr double whiteOf(SampleType type) {
  if (type == SampleType::f32) return 1;
  return type == SampleType::u8 ? 255 : 65535;
}

/// The unit and direction of a measured raster's values. They are applied when a layer uses the values as heights.
struct HeightUnit {
  std::string name;  ///< The name is empty if the file gives none.
  double metres = 1;
  bool isDepth = false;  ///< Greater values lie lower.
  bool isKnown = false;  ///< An unknown unit is metres, unless the raster is given a projection in feet.
  /// The file's own band or vertical CRS states the unit. Stack files of version 1 obey no other source of a unit.
  bool isOnBand = false;

  /// Returns the factor that turns a value into metres upward.
  double toHeight() const { return isDepth ? -metres : metres; }
};

struct RasterHeader {
  std::string format;  ///< The format's name for users, such as "PNG".
  std::string depth;   ///< The stored type, such as "16-bit signed". It is empty if `type` says it.
  Size size;
  SampleType type = SampleType::u8;
  bool hasColour = false;        ///< There are red, green and blue planes in place of one plane of samples.
  bool hasAlpha = false;         ///< A plane of alpha follows the others.
  bool streams = true;           ///< If false, the reader holds the whole raster from its first read on.
  int blockRows = 1;             ///< Reading is fastest in multiples of this many rows.
  std::size_t workingBytes = 0;  ///< The reader's approximate memory, not counting the spill pool.
  int openFiles = 1;

  RasterKind kind = RasterKind::image;
  double white = 1;       ///< The sample that is white in an image, and opaque in alpha.
  SampleMeaning meaning;  ///< A measured raster's scale and offset give `unit`. The void code applies to images too.
  bool biased = false;    ///< The samples are signed 16-bit numbers plus 32768.
  HeightUnit unit;
  bool isPremultiplied = false;     ///< The samples have been multiplied by their alpha.
  bool alphaMayBeNarrower = false;  ///< Opaque may be less than `white`, as 255 is in a 16-bit GeoTIFF.
  bool isGuessedBigEndian = false;  ///< The raster is a RAW file that is far smoother as big-endian.

  std::optional<Georeference> georeference;
  std::optional<Range> range;                     ///< An image's range, from its sidecar.
  std::optional<std::array<double, 2>> cellSize;  ///< Metres between columns and between rows, from the sidecar.
  std::optional<bool> sharesBorders;              ///< The sidecar says whether neighbouring tiles share borders.
  /// Notes for the user on what the file left open, and what was assumed.
  std::vector<std::string> assumptions;

  int band = 1;  ///< The band of the file that is read, counted from 1.

  /// Returns the georeference, or an identity transform with an unknown CRS.
  const Georeference& place() const;
  int planeCount() const { return (hasColour ? 3 : 1) + (hasAlpha ? 1 : 0); }
  std::size_t rowBytes() const { return size.width * bytesOf(type) * planeCount(); }
  /// Changes the header to describe the floats that rowAsFloats gives.
  void holdFloats();
};

/// The same rows of each plane of a raster, in the header's type and width.
using Planes = std::span<const Rows>;

std::vector<Rows> bandOf(Planes planes, int firstRow, int rowCount);
std::vector<Rows> partOf(Planes planes, Rect rect);
void copyPlanes(Planes source, Planes target);
/// Fills planes of floats with voids.
void fillWithVoids(Planes planes);

/// Tells a reader which cells will be used, and where it may keep large buffers.
struct ReadScope {
  /// The caller uses only these cells, so the reader may leave anything in the others.
  Rect cells{0, 0, maxSide, maxSide};
  std::shared_ptr<SpillPool> spillPool;  ///< The reader claims whole-raster buffers from this pool. Null sets no limit.
};

class RasterReader {
 public:
  RasterReader() = default;
  RasterReader(const RasterReader&) = delete;
  RasterReader& operator=(const RasterReader&) = delete;
  virtual ~RasterReader() = default;

  const RasterHeader& header() const { return header_; }

  /// This may be called at most once, before the first read.
  virtual void prepare(const ReadScope& scope) { scope_ = scope; }
  /// Fills the planes with the rows from `firstRow` on. Calls go southward, and never repeat a row. Throws FileError if
  /// the file is damaged.
  virtual void read(int firstRow, Planes planes) = 0;

 protected:
  /// Returns the columns that are in scope, with as many rows as these planes have.
  Rect wantedOf(Planes planes) const { return scope_.cells.withRows(0, maxSide).within(Rect::of(planes[0].size)); }

  RasterHeader header_;
  ReadScope scope_;
};

using ReaderPointer = std::unique_ptr<RasterReader>;
/// Opens a raster afresh, for a wrapper that has to look ahead of the rows that it is asked for.
using ReaderFactory = std::function<ReaderPointer()>;

/// A reader that makes each cell from the same cell of its source, and so can pass its scope on unchanged.
class CellwiseReader : public RasterReader {
 public:
  explicit CellwiseReader(ReaderPointer source) : source_(std::move(source)) { header_ = source_->header(); }

  void prepare(const ReadScope& scope) override { source_->prepare(scope_ = scope); }

 protected:
  ReaderPointer source_;
};

/// A buffer for some rows of every plane of a raster.
class PlaneBuffer {
 public:
  PlaneBuffer() = default;
  PlaneBuffer(const RasterHeader& header, int rowCount);

  std::vector<Rows> band(int firstRow, int rowCount) const;
  /// Returns the first `rowCount` rows. If the buffer must grow for that, its contents are lost.
  std::vector<Rows> bufferFor(const RasterHeader& header, int rowCount);

 private:
  std::vector<Raster> planes_;
};

/// Returns how many rows to read at a time.
int bandRowsOf(const RasterHeader& header);

/// Returns the memory that a format's reader declares, plus the row buffers of it and its wrappers.
std::size_t workingBytesOf(const RasterHeader& stored);

/// Reads the whole raster, and passes each band to `use`.
void forEachBand(RasterReader& reader, const std::function<void(int firstRow, Planes)>& use);

/// Like forEachBand, but stops once `wantsMore` returns false.
void scanBands(RasterReader& reader, const std::function<bool(int firstRow, Planes)>& wantsMore);

/// Passes each row to `wantsMore` as rowAsFloats gives it, from the north, until that returns false.
void scanRows(RasterReader& reader, const std::function<bool(std::span<const float>)>& wantsMore);

/// Cuts cells into the bands in which they are best read.
void forEachStep(const RasterHeader& header, Rect cells, const std::function<void(Rect)>& use);

/// Reads cells into planes of their width. If that is less than the raster's width, the rows pass through `spare`.
void readCells(RasterReader& reader, Rect cells, Planes planes, PlaneBuffer& spare);

/// Returns a reader of the same samples with another header.
ReaderPointer relabelled(ReaderPointer source, RasterHeader header);

/// Converts a row to floats, without its bias, and with NaN at its voids. The planes must have no colour.
void rowAsFloats(const RasterHeader& header, Planes planes, int row, float* target);
/// This overload also converts the alpha, if there is any, with NaN at the same voids.
void rowAsFloats(const RasterHeader& header, Planes planes, int row, float* values, float* alpha);

}  // namespace heightstack
