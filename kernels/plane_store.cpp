#include "kernels/plane_store.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace heightstack {
namespace {

constexpr std::size_t cacheLine = 128;
constexpr std::size_t margin = overreadSamples * sizeof(float);

/// Wide rows start on a cache line. Narrow ones are packed closer, or a tall, thin plane would be mostly padding.
std::size_t pitchOf(int width, SampleType type) {
  const std::size_t bytes = static_cast<std::size_t>(roundUp(width, rowAlignment)) * bytesOf(type);
  return bytes >= 8 * cacheLine ? roundUp(bytes, cacheLine) : bytes;
}

std::size_t planeBytes(Size size, SampleType type) {
  return roundUp(pitchOf(size.width, type) * static_cast<std::size_t>(size.height), cacheLine);
}

std::span<std::byte> bytesIn(const Rows& rows) { return {rows.data, rows.pitch * rows.size.height}; }

}  // namespace

PlaneStore::Arrangement PlaneStore::arrange(Layout layout, Size grid, const std::vector<PlaneShape>& shapes) {
  SampleType widest = SampleType::u8;
  Size slice{grid.width, 1};
  for (const PlaneShape& shape : shapes) {
    if (shape.size.width < 1 || shape.size.height < 1) throw std::invalid_argument("a plane is empty");
    widest = std::max(widest, shape.type);
    if (shape.size == grid) slice.height = std::max(slice.height, shape.held().height);
  }

  // Grid-sized planes come first, so that in the array each is one slice. Others follow, end to end.
  Arrangement result{std::vector<Slot>(shapes.size())};
  for (const bool fillsSlice : {true, false}) {
    for (std::size_t i = 0; i < shapes.size(); ++i) {
      if ((shapes[i].held() == slice) != fillsSlice) continue;
      const SampleType type = layout == Layout::array ? widest : shapes[i].type;
      result.slots[i] = {margin + result.bytes, pitchOf(shapes[i].size.width, type), type};
      result.bytes += planeBytes(shapes[i].held(), type);
    }
  }
  if (layout == Layout::array && !shapes.empty()) result.bytes = roundUp(result.bytes, planeBytes(slice, widest));
  result.bytes += 2 * margin;
  return result;
}

std::size_t PlaneStore::bytesNeeded(Layout layout, Size grid, const std::vector<PlaneShape>& shapes) {
  return arrange(layout, grid, shapes).bytes;
}

PlaneStore::PlaneStore(Backend& backend, Layout layout, Size grid, std::vector<PlaneShape> shapes)
    : backend_(&backend),
      layout_(layout),
      grid_(grid),
      shapes_(std::move(shapes)),
      arrangement_(arrange(layout, grid, shapes_)),
      memory_(backend, arrangement_.bytes) {
  // The kernel reads a little around a plane and discards what it finds, but a memory checker cannot tell.
  const auto clear = [&](std::span<std::byte> gap) {
    if (!gap.empty()) backend.write(gap, [&](std::byte* host) { std::fill_n(host, gap.size(), std::byte{}); });
  };
  clear(memory_.span().first(margin));
  clear(memory_.span().last(margin));
  for (std::size_t i = 0; i < shapes_.size(); ++i) {
    const std::size_t used = arrangement_.slots[i].pitch * shapes_[i].held().height;
    clear(memory_.span().subspan(arrangement_.slots[i].offset + used, roundUp(used, cacheLine) - used));
  }
}

Rows PlaneStore::storedRows(std::size_t plane, int firstRow, int rowCount) const {
  const Slot& slot = arrangement_.slots.at(plane);
  const Size size = shapes_[plane].held();
  if (firstRow < slot.top || firstRow + rowCount > slot.top + size.height)
    throw std::out_of_range("rows lie outside their plane");
  return Rows{memory_.data() + slot.offset, size, slot.type, slot.pitch}.band(firstRow - slot.top, rowCount);
}

void PlaneStore::write(std::size_t plane, int firstRow, int rowCount, const std::function<void(const Rows&)>& fill) {
  Rows stored = storedRows(plane, firstRow, rowCount);
  const SampleType ownType = shapes_[plane].type;
  backend_->write(bytesIn(stored), [&](std::byte* host) {
    stored.data = host;
    if (stored.type == ownType) {
      fill(stored);
      return;
    }
    const Buffer<std::byte> narrow(cpuBackend(), stored.size.cells() * bytesOf(ownType));
    const Rows narrowRows{narrow.data(), stored.size, ownType, stored.size.width * bytesOf(ownType)};
    fill(narrowRows);
    copySamples(narrowRows, stored);
  });
}

void PlaneStore::read(std::size_t plane, int firstRow, const Rows& target) const {
  Rows stored = storedRows(plane, firstRow, target.size.height);
  Buffer<std::byte> download;
  if (backend_->device() != Device::cpu) {
    download = Buffer<std::byte>(cpuBackend(), bytesIn(stored).size());
    backend_->copy(bytesIn(stored), download.data());
    stored.data = download.data();
  }
  copySamples(stored, target);
}

void PlaneStore::copy(const PlaneRef& source, std::size_t plane) {
  const int height = shapes_[plane].size.height;
  const Rows from = source.store->storedRows(source.index, 0, height);
  const Rows to = storedRows(plane, 0, height);
  if (from.type == to.type && source.store->backend_ == backend_) {
    backend_->duplicate(bytesIn(from), to.data);
    backend_->finish();
    return;
  }
  const int bandRows = rowsPerBand(from.pitch);
  tbb::parallel_for(0, height, bandRows, [&](int first) {
    write(plane, first, std::min(bandRows, height - first),
          [&](const Rows& rows) { source.store->read(source.index, first, rows); });
  });
}

Plane PlaneStore::describe(std::size_t plane) const {
  const Slot& slot = arrangement_.slots.at(plane);
  Plane result;
  if (layout_ == Layout::table) {
    result.pointer = memory_.data() + slot.offset;
  } else {
    result.arrayOffset = slot.offset;
  }
  result.pitch = static_cast<std::int32_t>(slot.pitch / bytesOf(slot.type));
  result.size = shapes_[plane].size;
  result.top = slot.top;
  result.type = slot.type;
  return result;
}

}  // namespace heightstack
