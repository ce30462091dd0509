#pragma once

#include <cstddef>
#include <filesystem>
#include <vector>

#include "app/raster/survey.hpp"
#include "app/stack/stack.hpp"
#include "app/support/progress.hpp"
#include "kernels/plane_store.hpp"

namespace heightstack {

/// One file on its way into a store, where it takes a plane for its samples and the next for any alpha.
class Feed {
 public:
  /// The file is the mask of the stack's layer, or else its heights.
  Feed(const Stack& stack, std::size_t layer, bool isMask, RasterHeader header, Size grid);

  std::size_t layer() const { return layer_; }
  bool isMask() const { return isMask_; }
  const std::filesystem::path& file() const { return file_; }
  const RasterHeader& header() const { return header_; }
  const PlaneShape& shape() const { return shape_; }
  std::size_t plane() const { return plane_; }
  /// Of the rows read so far, where it matters to the layer's meaning.
  const Survey& survey() const { return survey_; }

  /// Whether the grid can be built from a band of its rows before the rest have been seen.
  bool canBand(Size grid) const;
  void setBandRows(int rows) { shape_.bandRows = rows; }
  /// Adds its planes to those of the store that is to be made.
  void claimPlanes(std::vector<PlaneShape>& shapes);

  /// Decodes into host memory, for a store that does not exist yet.
  void readAhead();
  /// Writes the band from `top` on, or the whole plane. Bands come in order, and 0 starts again.
  void write(PlaneStore& store, int top, Progress& progress);

 private:
  ReaderPointer open();

  std::size_t layer_;
  bool isMask_;
  std::filesystem::path file_;
  ReadHints hints_;
  RasterHeader header_;
  PlaneShape shape_;
  std::size_t plane_ = 0;
  Survey survey_;
  ReaderPointer reader_;
  int nextRow_ = 0;
};

}  // namespace heightstack
