#include "app/raster/block_reader.hpp"

#include <algorithm>

namespace heightstack {

void BlockReader::read(int firstRow, Planes planes) {
  const int end = firstRow + planes[0].size.height;
  const int height = header_.size.height;
  const int blockRows = header_.blockRows;
  for (int row = firstRow; row < end;) {
    const int top = row / blockRows * blockRows;
    const int wholeEnd = end == height ? end : end / blockRows * blockRows;
    if (row == top && wholeEnd > row) {
      readBlocks(row, bandOf(planes, row - firstRow, wholeEnd - row));
      row = wholeEnd;
      continue;
    }
    const int bottom = std::min(top + blockRows, height);
    if (keptTop_ != top) readBlocks(top, kept_.bufferFor(header_, bottom - top));
    keptTop_ = top;
    const int count = std::min(bottom, end) - row;
    const Rect wanted = wantedOf(planes).withRows(0, count);
    copyPlanes(partOf(kept_.band(row - top, count), wanted), partOf(planes, wanted.moved(0, row - firstRow)));
    row += count;
  }
}

}  // namespace heightstack
