// Heights to a heightmap file, and the file beside it that states what its format cannot.
#pragma once

#include <tbb/task_group.h>

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "app/io/formats.hpp"
#include "app/raster/height_sink.hpp"

namespace heightstack {

struct ExportSettings {
  std::filesystem::path file;
  std::optional<Range> range;           ///< Of 16-bit greys. One that would clip is an error.
  std::optional<Range> preferredRange;  ///< Taken in its place if the heights fit.
};

struct ExportReport {
  std::optional<std::filesystem::path> sidecar;
  HeightRange heights;         ///< Before voids were filled.
  std::optional<Range> range;  ///< For 16-bit greys.
  std::vector<std::string> notes;
};

/// Throws UsageError or FileError for what can be known to fail before there are heights.
void checkExport(const ExportSettings& settings);

/// A format that takes heights as they are gets each band while the next is built. Any other gets them at the end, with
/// their voids filled if it has none. Until finish() succeeds, earlier files stay as they were.
class Exporter final : public HeightSink {
 public:
  Exporter(ExportSettings settings, const Grid& grid, std::optional<Georeference> place);
  Exporter(const Exporter&) = delete;
  Exporter& operator=(const Exporter&) = delete;
  ~Exporter() noexcept override;

  Rows roomFor(int firstRow, int rowCount) override;
  void take(const Rows& heights) override;
  ExportReport finish();

 private:
  void startWriting();
  void writeWhole();

  ExportSettings settings_;
  const OutputFormat* format_;
  Grid grid_;
  std::optional<Georeference> place_;
  ExportReport report_;
  Raster heights_;  ///< All of them, or the band that is being built.
  Raster written_;  ///< The band before that.
  std::unique_ptr<OutputFile> file_;
  WriterPointer writer_;
  tbb::task_group writing_;
};

}  // namespace heightstack
