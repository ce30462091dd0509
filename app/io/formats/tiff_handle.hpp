#pragma once

#include <tiffio.h>

#include <cstdint>
#include <exception>
#include <memory>
#include <string>

#include "app/support/input_file.hpp"
#include "app/support/output_file.hpp"

namespace heightstack {

/// libtiff over one of the program's files, for one thread at a time. Several can read one file at once.
class TiffHandle {
 public:
  explicit TiffHandle(const InputFile& file);
  TiffHandle(OutputFile& file, bool big);
  TiffHandle(const TiffHandle&) = delete;
  TiffHandle& operator=(const TiffHandle&) = delete;
  ~TiffHandle() = default;

  TIFF* get() const { return tiff_.get(); }

  /// A tag of one number, or its default, or else zero.
  template <class Number>
  Number field(std::uint32_t tag) const {
    Number value = 0;
    TIFFGetFieldDefaulted(get(), tag, &value);
    return value;
  }

  /// For tags that libtiff knows nothing of.
  bool hasTag(std::uint32_t tag) const;

  /// Throws FileError, with libtiff's reason, unless a call succeeded.
  void check(bool succeeded) const;

 private:
  void open(const char* mode);
  tmsize_t transfer(void* data, tmsize_t bytes, bool writing) noexcept;

  const InputFile* input_ = nullptr;
  OutputFile* output_ = nullptr;
  std::uint64_t position_ = 0;
  std::uint64_t size_ = 0;
  std::string complaint_;
  std::exception_ptr failure_;
  std::unique_ptr<TIFF, void (*)(TIFF*)> tiff_{nullptr, TIFFClose};
};

}  // namespace heightstack
