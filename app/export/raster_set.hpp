// The raster files of one output: one or many, whole or in tiles. None replaces an old one until all are written.
#pragma once

#include <deque>
#include <functional>

#include "app/export/output_plan.hpp"
#include "app/export/report.hpp"
#include "app/io/raster_file.hpp"
#include "app/raster/spillable_raster.hpp"
#include "app/support/progress.hpp"

namespace heightstack {

/// The format of the samples in an output's files.
struct RasterContent {
  SampleType type = SampleType::f32;
  int channels = 1;            ///< The number of channels, which are interleaved.
  bool isPicture = false;      ///< A picture has no sidecar.
  std::optional<Range> range;  ///< The values of black and white, if the greys stand for values.
  std::string suffix;
};

class RasterSet {
 public:
  static constexpr std::size_t mostOpenTiles = 32;
  /// A source returns the samples of any cells of a run, and may be called on any thread.
  using Source = std::function<Piece(Rect)>;

  /// Reads the grid and its place from the report, and adds the files to it. The output and the report must outlive
  /// this.
  RasterSet(const OutputSettings& output, ExportReport& report, Progress& progress, std::size_t pieceBytes)
      : output_(output), report_(report), progress_(progress), pieceBytes_(pieceBytes) {}

  /// Writes a few tiles at a time.
  void add(const TileRun& run, const RasterContent& content, const Source& source);

  /// Writes a row of tiles at a time, from whole rows of the run that then come from north to south.
  void startStream(const TileRun& run, const RasterContent& content);
  void stream(const Piece& rows);
  /// Abandons the stream, as if it had not been started.
  void dropStream();

  void commit();

 private:
  struct File {
    File(Rect where, const std::filesystem::path& path, const OutputHeader& header, std::optional<Sidecar> sidecar,
         bool isGeoreferenced)
        : cells(where), raster(path, header, std::move(sidecar), isGeoreferenced) {}

    Rect cells;
    RasterFile raster;
  };

  std::vector<OutputPart> partsIn(const TileRun& run, const RasterContent& content);
  int pieceRowsOf(Rect cells) const;
  HeightRange rangeFor(const OutputPart& part, const Source& source) const;
  void start(const OutputPart& part, const HeightRange& heights);
  void fill(File& file, const Source& source);
  void addVrt(RasterCommit& commit);

  const OutputSettings& output_;
  ExportReport& report_;
  Progress& progress_;
  std::size_t pieceBytes_;
  RasterContent content_;
  std::deque<File> files_;
  std::deque<OutputPart> toStream_;
  std::size_t firstStreamed_ = 0;
  std::size_t firstOpen_ = 0;
  std::optional<OutputFile> vrt_;
};

}  // namespace heightstack
