#include "app/io/formats/tiff_handle.hpp"

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstring>

#include "app/support/errors.hpp"

namespace heightstack {
namespace {

TiffHandle& handleOf(void* self) { return *static_cast<TiffHandle*>(self); }

}  // namespace

TiffHandle::TiffHandle(const InputFile& file) : input_(&file), size_(file.size()) { open("rmO"); }

TiffHandle::TiffHandle(OutputFile& file, bool big) : output_(&file) { open(big ? "w8" : "w"); }

void TiffHandle::open(const char* mode) {
  const std::unique_ptr<TIFFOpenOptions, void (*)(TIFFOpenOptions*)> options(TIFFOpenOptionsAlloc(),
                                                                             TIFFOpenOptionsFree);
  const auto keepFirst = [](TIFF* /*tiff*/, void* self, const char* /*module*/, const char* format, va_list arguments) {
    std::array<char, 256> message{};
    std::vsnprintf(message.data(), message.size(), format, arguments);
    if (handleOf(self).firstError_.empty()) handleOf(self).firstError_ = message.data();
    return 1;
  };
  const auto ignore = [](TIFF* /*tiff*/, void* /*self*/, const char* /*module*/, const char* /*format*/,
                         va_list /*arguments*/) { return 1; };
  TIFFOpenOptionsSetErrorHandlerExtR(options.get(), keepFirst, this);
  TIFFOpenOptionsSetWarningHandlerExtR(options.get(), ignore, this);

  const auto read = [](void* self, void* data, tmsize_t bytes) { return handleOf(self).transfer(data, bytes, false); };
  const auto write = [](void* self, void* data, tmsize_t bytes) { return handleOf(self).transfer(data, bytes, true); };
  const auto seek = [](void* self, toff_t offset, int whence) {
    TiffHandle& handle = handleOf(self);
    if (whence != SEEK_SET) offset += whence == SEEK_CUR ? handle.position_ : handle.size_;
    return handle.position_ = offset;
  };
  const auto close = [](void* /*self*/) { return 0; };
  const auto size = [](void* self) { return handleOf(self).size_; };
  tiff_.reset(TIFFClientOpenExt("TIFF", mode, this, read, write, seek, close, size, nullptr, nullptr, options.get()));
  check(tiff_ != nullptr);
}

tmsize_t TiffHandle::transfer(void* data, tmsize_t bytes, bool writing) noexcept {
  try {
    const std::span span(static_cast<std::byte*>(data), bytes);
    if (writing) {
      output_->writeAt(position_, span);
    } else {
      bytes = input_ ? static_cast<tmsize_t>(input_->readAt(position_, span)) : 0;
    }
    position_ += bytes;
    if (writing) size_ = std::max(size_, position_);
    return bytes;
  } catch (...) {
    failure_ = std::current_exception();
    return -1;
  }
}

bool TiffHandle::hasTag(std::uint32_t tag) const {
  for (int i = 0; i < TIFFGetTagListCount(get()); ++i) {
    if (TIFFGetTagListEntry(get(), i) == tag) return true;
  }
  return false;
}

std::pair<const void*, std::size_t> TiffHandle::valuesOf(std::uint32_t tag, TIFFDataType type) const {
  const TIFFField* field = hasTag(tag) ? TIFFFindField(get(), tag, type) : nullptr;
  if (field == nullptr) return {};
  // GDAL registers these tags with libtiff when it is loaded, which changes how libtiff returns them.
  const char* first = nullptr;
  std::uint32_t count = 0;
  if (TIFFFieldPassCount(field) == 0) {
    count = type == TIFF_ASCII && TIFFGetField(get(), tag, &first) != 0 ? UINT32_MAX : 0;
  } else if (TIFFFieldReadCount(field) == TIFF_VARIABLE2) {
    TIFFGetField(get(), tag, &count, &first);
  } else if (std::uint16_t few = 0; TIFFGetField(get(), tag, &few, &first) != 0) {
    count = few;
  }
  if (first == nullptr) return {};
  return {first, type == TIFF_ASCII ? strnlen(first, count) : count};
}

void TiffHandle::check(bool succeeded) const {
  if (failure_) std::rethrow_exception(failure_);
  if (succeeded) return;
  if (input_) input_->fail("it is damaged or truncated (libtiff: " + firstError_ + ")");
  throw FileError(output_->path(), "cannot be written: " + firstError_);
}

}  // namespace heightstack
