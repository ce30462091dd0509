#include "app/terrain/result_cache.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <string_view>

namespace heightstack {
namespace {

template <class Value>
std::size_t hashOfBytes(std::span<const Value> values) {
  return std::hash<std::string_view>()({reinterpret_cast<const char*>(values.data()), values.size_bytes()});
}

}  // namespace

std::size_t hashOf(const WholeGround& ground) {
  const Size size = ground.grid.size;
  std::vector<std::size_t> hashes(size.height);
  forEachBand(Rect::of(size), ground.heights.bandRows(), [&](Rect band) {
    const Piece piece = ground.heights.read(band);
    tbb::parallel_for(band.top, band.bottom, [&](int y) {
      hashes[y] = hashOfBytes(std::span<const float>(piece.floats().at(0, y), size.width));
    });
  });
  hashes.push_back(hashOfBytes<double>(std::array{ground.grid.cellWidth, ground.grid.cellHeight}));
  hashes.push_back(hashOfBytes<CellSize>(ground.rowCells));
  return hashOfBytes<std::size_t>(hashes);
}

WholeResult ResultCache::find(const AnyOperator& maker, std::size_t ground) {
  const std::scoped_lock lock(mutex_);
  const auto found = std::ranges::find_if(
      entries_, [&](const Entry& entry) { return entry.ground == ground && entry.maker == maker; });
  if (found == entries_.end()) {
    ++misses_;
    return {};
  }
  entries_.splice(entries_.begin(), entries_, found);
  return found->maps;
}

void ResultCache::add(const AnyOperator& maker, std::size_t ground, const WholeResult& result) {
  const WholeMaps* maps = std::get_if<WholeMaps>(&result);
  if (maps == nullptr || maps->heights.spillPool()) return;
  const std::scoped_lock lock(mutex_);
  entries_.push_front({maker, ground, *maps});
  std::size_t held = 0;
  std::erase_if(entries_, [&](const Entry& entry) {
    held += (entry.maps.heights.cells().size().cells() + entry.maps.refill.cells().size().cells()) * sizeof(float);
    return held > bytes_;
  });
}

std::size_t ResultCache::misses() const {
  const std::scoped_lock lock(mutex_);
  return misses_;
}

}  // namespace heightstack
