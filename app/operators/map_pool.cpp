#include "app/operators/map_pool.hpp"

#include <algorithm>
#include <ranges>

namespace heightstack {

Map MapPool::take(Rect cells) {
  if (cells.empty()) return {};
  // Columns keep their alignment, so that vector loads stay whole.
  constexpr int floatsPerLine = 32;
  const Rect padded{cells.left & -floatsPerLine, cells.top, (cells.right + floatsPerLine - 1) & -floatsPerLine,
                    cells.bottom};
  const auto memory = takeFloats(padded.size().cells());
  return {Field<float>::over(padded, memory->data()), cells, memory};
}

std::shared_ptr<Buffer<float>> MapPool::takeFloats(std::size_t count) {
  const auto isFree = [](const auto& buffer) { return buffer.use_count() == 1; };
  auto found =
      std::ranges::find_if(buffers_, [&](const auto& buffer) { return isFree(buffer) && buffer->size() >= count; });
  if (found == buffers_.end()) {
    // The largest free buffer is dropped, so that there are never more buffers than were in use at once.
    const auto largest = std::ranges::find_if(std::views::reverse(buffers_), isFree);
    if (largest != buffers_.rend()) buffers_.erase(std::next(largest).base());
    const auto place = std::ranges::lower_bound(buffers_, count, {}, [](const auto& buffer) { return buffer->size(); });
    found = buffers_.insert(place, std::make_shared<Buffer<float>>(*backend_, count));
  }
  return *found;
}

}  // namespace heightstack
