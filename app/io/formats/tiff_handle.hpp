#pragma once

#include <tiffio.h>

#include <cstdint>
#include <exception>
#include <memory>
#include <string>

#include "app/support/input_file.hpp"
#include "app/support/output_file.hpp"

namespace heightstack {

/// The tags of GeoTIFF, and GDAL's two private tags.
enum class GeoTag : std::uint16_t {
  pixelScale = 33550,
  tiePoint = 33922,
  matrix = 34264,
  keyDirectory = 34735,
  keyDoubles = 34736,
  keyText = 34737,
  metadata = 42112,
  nodata = 42113
};

/// The item of GDAL's metadata that says that samples are metres.
inline constexpr std::string_view metresItem = R"(<Item name="UNITTYPE" sample="0" role="unittype">metre</Item>)";

/// A libtiff handle over an InputFile or OutputFile, for one thread at a time. Several handles can read one file at
/// once.
class TiffHandle {
 public:
  explicit TiffHandle(const InputFile& file);
  TiffHandle(OutputFile& file, bool big);
  TiffHandle(const TiffHandle&) = delete;
  TiffHandle& operator=(const TiffHandle&) = delete;
  ~TiffHandle() = default;

  TIFF* get() const { return tiff_.get(); }

  /// Returns the value of a tag that holds one number, or else its default, or else zero.
  template <class Number>
  Number field(std::uint32_t tag) const {
    Number value = 0;
    TIFFGetFieldDefaulted(get(), tag, &value);
    return value;
  }

  /// A file that leaves the tag out has black at zero, as GDAL reads it.
  int photometric() const {
    std::uint16_t value = PHOTOMETRIC_MINISBLACK;
    TIFFGetField(get(), TIFFTAG_PHOTOMETRIC, &value);
    return value;
  }

  bool hasTag(std::uint32_t tag) const;
  /// Returns a tag's text, 16-bit numbers or doubles. The result is empty if the tag is missing, or of another type.
  template <class Values>
  Values list(GeoTag tag) const {
    using Value = Values::value_type;
    constexpr TIFFDataType number = std::is_floating_point_v<Value> ? TIFF_DOUBLE : TIFF_SHORT;
    const auto [first, count] = valuesOf(static_cast<std::uint32_t>(tag), sizeof(Value) == 1 ? TIFF_ASCII : number);
    return {static_cast<const Value*>(first), static_cast<const Value*>(first) + count};
  }

  /// Throws FileError, with libtiff's reason, unless a call succeeded.
  void check(bool succeeded) const;

 private:
  std::pair<const void*, std::size_t> valuesOf(std::uint32_t tag, TIFFDataType type) const;
  void open(const char* mode);
  tmsize_t transfer(void* data, tmsize_t bytes, bool writing) noexcept;

  const InputFile* input_ = nullptr;
  OutputFile* output_ = nullptr;
  std::uint64_t position_ = 0;
  std::uint64_t size_ = 0;
  std::string firstError_;
  std::exception_ptr failure_;
  std::unique_ptr<TIFF, void (*)(TIFF*)> tiff_{nullptr, TIFFClose};
};

}  // namespace heightstack
