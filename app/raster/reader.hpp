// The one interface behind which every raster is read: a header, then rows on demand.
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
  image,        ///< Greys, which a range turns into metres.
  measured,     ///< Heights.
  floats,       ///< Greys if all lie within -0.1 to 1.1, and otherwise heights.
  placedImage,  ///< A picture with a world file: greys if its layer has a range, and otherwise heights.
};

constexpr double whiteOf(SampleType type) {
  if (type == SampleType::f32) return 1;
  return type == SampleType::u8 ? 255 : 65535;
}

/// The unit and direction of a measured raster's values. They are applied when a layer uses the values as heights.
struct HeightUnit {
  std::string name;  ///< Empty where the file names none.
  double metres = 1;
  bool isDepth = false;  ///< Greater values lie lower.
  bool isKnown = false;  ///< Otherwise it is metres until the raster is given a projection in feet.
  /// The file's own band or vertical CRS states it. No other source of a unit counted in stack files of version 1.
  bool isOnBand = false;

  /// What a value is multiplied by to give metres upward.
  double toHeight() const { return isDepth ? -metres : metres; }
};

struct RasterHeader {
  std::string format;  ///< For people, such as "PNG".
  std::string depth;   ///< As the file stores it, such as "16-bit signed". Empty if `type` says it.
  Size size;
  SampleType type = SampleType::u8;
  bool hasColour = false;        ///< Red, green and blue planes in place of one of samples.
  bool hasAlpha = false;         ///< One more plane, after those.
  bool streams = true;           ///< Or else the reader holds the whole raster from its first read on.
  int blockRows = 1;             ///< Reading is fastest in multiples of this.
  std::size_t workingBytes = 0;  ///< Roughly the memory that its reader takes, outside its room.
  int openFiles = 1;

  RasterKind kind = RasterKind::image;
  double white = 1;       ///< The sample that is white in an image, and opaque in alpha.
  SampleMeaning meaning;  ///< In `unit`, if it is measured. The void code holds for images too.
  bool biased = false;    ///< Its samples are signed 16-bit numbers plus 32768.
  HeightUnit unit;
  bool isPremultiplied = false;     ///< Its samples have been multiplied by their alpha.
  bool alphaMayBeNarrower = false;  ///< Its format lets opaque be less than `white`, as 255 is in a 16-bit GeoTIFF.
  bool isGuessedBigEndian = false;  ///< It is a RAW file that was found to be far smoother that way.

  std::optional<Georeference> georeference;
  std::optional<Range> range;                     ///< Of an image, where its sidecar gives one.
  std::optional<std::array<double, 2>> cellSize;  ///< Metres between columns and between rows, likewise.
  std::optional<bool> sharesBorders;              ///< With the other tiles of its set, likewise.
  std::vector<std::string> assumptions;           ///< What the file left open, and how it was settled.

  int band = 1;  ///< Of the file's bands, the one that is read.

  /// Its georeference, or one that says nothing.
  const Georeference& place() const;
  int planeCount() const { return (hasColour ? 3 : 1) + (hasAlpha ? 1 : 0); }
  std::size_t rowBytes() const { return size.width * bytesOf(type) * planeCount(); }
  /// For a reader that gives this raster's samples as rowAsFloats does.
  void holdFloats();
};

/// The same rows of each plane of a raster, in the header's type and width.
using Planes = std::span<const Rows>;

std::vector<Rows> bandOf(Planes planes, int firstRow, int rowCount);
std::vector<Rows> partOf(Planes planes, Rect rect);
void copyPlanes(Planes source, Planes target);
/// The planes hold floats.
void fillWithVoids(Planes planes);

/// What a reader may count on, and must keep to.
struct ReadScope {
  /// No others are looked at, so it may leave anything in their place.
  Rect cells{0, 0, maxSide, maxSide};
  std::shared_ptr<SpillPool> spillPool;  ///< For whatever it must hold of the whole raster. Null sets no limit.
};

class RasterReader {
 public:
  RasterReader() = default;
  RasterReader(const RasterReader&) = delete;
  RasterReader& operator=(const RasterReader&) = delete;
  virtual ~RasterReader() = default;

  const RasterHeader& header() const { return header_; }

  /// At most once, before the first read.
  virtual void prepare(const ReadScope& scope) { scope_ = scope; }
  /// Fills the planes with the rows from `firstRow` on. No call starts before the last one ended.
  /// Throws FileError where the file is damaged.
  virtual void read(int firstRow, Planes planes) = 0;

 protected:
  /// The columns in scope, of as many rows as these planes have.
  Rect wantedOf(Planes planes) const { return scope_.cells.withRows(0, maxSide).within(Rect::of(planes[0].size)); }

  RasterHeader header_;
  ReadScope scope_;
};

using ReaderPointer = std::unique_ptr<RasterReader>;
/// Opens a raster afresh, for a wrapper that has to look ahead of the rows that it is asked for.
using ReaderFactory = std::function<ReaderPointer()>;

/// A reader that makes each cell from the same cell of another, and does not mind what lies out of scope.
class CellwiseReader : public RasterReader {
 public:
  explicit CellwiseReader(ReaderPointer source) : source_(std::move(source)) { header_ = source_->header(); }

  void prepare(const ReadScope& scope) override { source_->prepare(scope_ = scope); }

 protected:
  ReaderPointer source_;
};

/// Room for some rows of every plane of a raster.
class PlaneBuffer {
 public:
  PlaneBuffer() = default;
  PlaneBuffer(const RasterHeader& header, int rowCount);

  std::vector<Rows> band(int firstRow, int rowCount) const;
  /// Its first rows, for which it grows if it must. What they hold is then lost.
  std::vector<Rows> bufferFor(const RasterHeader& header, int rowCount);

 private:
  std::vector<Raster> planes_;
};

/// How many rows to read at a time.
int bandRowsOf(const RasterHeader& header);

/// What a format's reader says of itself, and the rows that it and those around it hold.
std::size_t workingBytesOf(const RasterHeader& stored);

/// Reads the whole raster, and shows each band to `use`.
void forEachBand(RasterReader& reader, const std::function<void(int firstRow, Planes)>& use);

/// Shows each row to `wantsMore` as rowAsFloats gives it, from the north, until that returns false.
void scanRows(RasterReader& reader, const std::function<bool(std::span<const float>)>& wantsMore);

/// Cuts cells into the bands in which they are best read.
void forEachStep(const RasterHeader& header, Rect cells, const std::function<void(Rect)>& use);

/// Into planes that are as wide as the cells. Where that is not the whole width, they pass through `spare`.
void readCells(RasterReader& reader, Rect cells, Planes planes, PlaneBuffer& spare);

/// The same samples under another header.
ReaderPointer relabelled(ReaderPointer source, RasterHeader header);

/// A row's samples as floats, without their bias, and with NaN at its voids. The planes have no colour.
void rowAsFloats(const RasterHeader& header, Planes planes, int row, float* target);
/// The same, and if the raster has alpha, that as floats with NaN at the same voids.
void rowAsFloats(const RasterHeader& header, Planes planes, int row, float* values, float* alpha);

}  // namespace heightstack
