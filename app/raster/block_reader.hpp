#pragma once

#include "app/raster/reader.hpp"

namespace heightstack {

/// A reader that decodes `header().blockRows` rows at a time, and keeps the last such block for calls that want part.
class BlockReader : public RasterReader {
 public:
  void read(int firstRow, Planes planes) final;

 protected:
  /// The rows start at a block, and end at a block or at the raster's end.
  virtual void readBlocks(int firstRow, Planes planes) = 0;

 private:
  PlaneBuffer kept_;
  int keptTop_ = -1;
};

}  // namespace heightstack
