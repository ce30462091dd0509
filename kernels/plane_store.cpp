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

SampleType widestOf(const std::vector<PlaneShape>& shapes) {
  return shapes.empty() ? SampleType::u8 : std::ranges::max(shapes, {}, &PlaneShape::type).type;
}

PlaneStore::Arrangement PlaneStore::arrange(Layout layout, Size grid, const std::vector<PlaneShape>& shapes) {
  const SampleType widest = widestOf(shapes);
  // Grid-sized planes come first, so that in the array each is one slice. Others follow, end to end.
  Arrangement result{std::vector<Slot>(shapes.size())};
  for (const bool fillsSlice : {true, false}) {
    for (std::size_t i = 0; i < shapes.size(); ++i) {
      const PlaneShape& shape = shapes[i];
      if (shape.size.width < 1 || shape.size.height < 1) throw std::invalid_argument("a plane is empty");
      if (shape.part || (shape.size == grid) != fillsSlice) continue;
      const SampleType type = layout == Layout::array ? widest : shape.type;
      result.slots[i] = {margin + result.bytes, pitchOf(shape.size.width, type), type};
      result.bytes += planeBytes(shape.size, type);
    }
  }
  const auto isWhole = [](const PlaneShape& shape) { return !shape.part; };
  if (layout == Layout::array && std::ranges::all_of(shapes, isWhole))
    result.bytes = roundUp(result.bytes, planeBytes(grid, widest));
  result.bytes += 2 * margin;
  return result;
}

std::size_t PlaneStore::bytesNeeded(Layout layout, Size grid, const std::vector<PlaneShape>& shapes) {
  return arrange(layout, grid, shapes).bytes;
}

std::size_t PlaneStore::bytesForParts(Layout layout, const std::vector<PlaneShape>& shapes) {
  const SampleType widest = widestOf(shapes);
  std::size_t bytes = 0;
  for (const PlaneShape& shape : shapes)
    bytes += planeBytes(shape.part.value_or(Rect{}).size(), layout == Layout::array ? widest : shape.type);
  return bytes;
}

PlaneStore::PlaneStore(Backend& backend, Layout layout, Size grid, std::vector<PlaneShape> shapes,
                       std::size_t bytesForParts)
    : backend_(&backend),
      layout_(layout),
      grid_(grid),
      shapes_(std::move(shapes)),
      arrangement_(arrange(layout, grid, shapes_)),
      bytesForParts_(roundUp(bytesForParts, cacheLine)),
      memory_(std::make_shared<Buffer<std::byte>>(backend, arrangement_.bytes + 2 * bytesForParts_)),
      data_(memory_->data()) {
  arrangeParts();
  // The kernel reads a little around a plane and discards what it finds, but a memory checker cannot tell.
  const auto clear = [&](std::span<std::byte> gap) {
    if (!gap.empty()) backend.write(gap, [&](std::byte* host) { std::fill_n(host, gap.size(), std::byte{}); });
  };
  clear(memory_->span().first(margin));
  clear(memory_->span().last(margin));
  for (std::size_t i = 0; i < shapes_.size(); ++i) {
    const std::size_t used = shapes_[i].part ? 0 : arrangement_.slots[i].pitch * shapes_[i].size.height;
    clear(memory_->span().subspan(arrangement_.slots[i].offset + used, roundUp(used, cacheLine) - used));
  }
}

PlaneRef PlaneStore::borrow(Backend& backend, const void* samples, Size size, SampleType type, std::size_t pitchBytes) {
  const std::size_t vectorBytes = 16 * bytesOf(type);
  if (pitchBytes < size.width * bytesOf(type) || pitchBytes % vectorBytes != 0 ||
      reinterpret_cast<std::uintptr_t>(samples) % vectorBytes != 0) {
    throw std::invalid_argument("each row of a borrowed plane must start at a multiple of 16 samples");
  }
  PlaneStore store;
  store.backend_ = &backend;
  store.grid_ = size;
  store.shapes_ = {{size, type}};
  store.arrangement_.slots = {{0, pitchBytes, type}};
  store.data_ = static_cast<std::byte*>(const_cast<void*>(samples));
  return {std::make_shared<PlaneStore>(std::move(store))};
}

void PlaneStore::arrangeParts() {
  if (bytesForParts(layout_, shapes_) > bytesForParts_) throw std::length_error("parts of planes outgrow their room");
  const SampleType widest = widestOf(shapes_);
  std::size_t offset = arrangement_.bytes - margin + (usesSecondHalf_ ? bytesForParts_ : 0);
  for (std::size_t i = 0; i < shapes_.size(); ++i) {
    if (!shapes_[i].part) continue;
    const Size size = shapes_[i].held().size();
    const SampleType type = layout_ == Layout::array ? widest : shapes_[i].type;
    // A pitch of zero would say that there is no plane.
    arrangement_.slots[i] = {offset, pitchOf(std::max(size.width, 1), type), type};
    offset += planeBytes(size, type);
  }
}

std::shared_ptr<PlaneStore> PlaneStore::withParts(std::vector<PlaneShape> shapes) const {
  auto next = std::make_shared<PlaneStore>(*this);
  next->shapes_ = std::move(shapes);
  next->usesSecondHalf_ = !usesSecondHalf_;
  next->arrangeParts();
  return next;
}

Rows PlaneStore::storedRows(std::size_t plane, int firstRow, int rowCount) const {
  const Slot& slot = arrangement_.slots.at(plane);
  const Rect held = shapes_[plane].held();
  if (firstRow < held.top || firstRow + rowCount > held.bottom) throw std::out_of_range("rows lie outside their plane");
  return Rows{data_ + slot.offset, held.size(), slot.type, slot.pitch}.band(firstRow - held.top, rowCount);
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

void PlaneStore::copy(const PlaneRef& source, std::size_t plane, int firstRow, int rowCount) {
  const Rows from = source.store->storedRows(source.index, firstRow, rowCount);
  const Rows to = storedRows(plane, firstRow, rowCount);
  if (from.type == to.type && from.pitch == to.pitch && source.store->backend_ == backend_) {
    backend_->duplicate(bytesIn(from), to.data);
    backend_->finish();
    return;
  }
  const int bandRows = rowsPerBand(from.pitch);
  tbb::parallel_for(firstRow, firstRow + rowCount, bandRows, [&](int first) {
    write(plane, first, std::min(bandRows, firstRow + rowCount - first),
          [&](const Rows& rows) { source.store->read(source.index, first, rows); });
  });
}

Plane PlaneStore::describe(std::size_t plane) const {
  const Slot& slot = arrangement_.slots.at(plane);
  const Rect held = shapes_[plane].held();
  // Columns are counted from the plane's own first, so that sums need not know where a part starts.
  const auto offset = static_cast<std::ptrdiff_t>(slot.offset - held.left * bytesOf(slot.type));
  Plane result;
  if (layout_ == Layout::table) {
    result.pointer = data_ + offset;
  } else {
    result.arrayOffset = offset;
  }
  result.pitch = static_cast<std::int32_t>(slot.pitch / bytesOf(slot.type));
  result.size = shapes_[plane].size;
  result.top = held.top;
  result.type = slot.type;
  return result;
}

}  // namespace heightstack
