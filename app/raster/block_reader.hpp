#pragma once

#include "app/raster/reader.hpp"

namespace heightstack {

/// A reader that decodes `header().blockRows` rows at a time, and keeps the last such block for calls that want part.
class BlockReader : public RasterReader {
 public:
  void read(int firstRow, Planes planes) final;

 protected:
  /// Decodes rows that start at a block's first row, and end with a block or with the raster.
  virtual void readBlocks(int firstRow, Planes planes) = 0;

 private:
  PlaneBuffer kept_;
  int keptTop_ = -1;
};

}  // namespace heightstack
