// OpenEXR lays out the file. Its ZIP blocks are compressed here, several times as fast as by its zlib.
#include <openexr.h>

#include <algorithm>
#include <exception>
#include <memory>
#include <utility>

#include "app/io/formats/deflate.hpp"
#include "app/io/formats/exr.hpp"
#include "app/support/errors.hpp"
#include "app/support/in_order.hpp"

namespace heightstack {
namespace {

constexpr int zipRows = 16;

class ExrWriter final : public RasterWriter {
 public:
  ExrWriter(OutputFile& file, const OutputHeader& header) : file_(&file), copies_(header.repeatsAsRgb ? 3 : 1) {
    exr_context_initializer_t callbacks{.size = sizeof(callbacks), .user_data = this};
    callbacks.error_handler_fn = [](exr_const_context_t, exr_result_t, const char*) {};
    callbacks.write_fn = [](exr_const_context_t, void* self, const void* bytes, std::uint64_t count,
                            std::uint64_t offset, exr_stream_error_func_ptr_t) {
      return static_cast<ExrWriter*>(self)->put({static_cast<const std::byte*>(bytes), count}, offset);
    };
    exr_context_t context = nullptr;
    check(exr_start_write(&context, file.path().string().c_str(), EXR_WRITE_FILE_DIRECTLY, &callbacks));
    context_.reset(context);
    int part = 0;
    check(exr_add_part(context, nullptr, EXR_STORAGE_SCANLINE, &part));
    check(
        exr_initialize_required_attr_simple(context, part, header.size.width, header.size.height, EXR_COMPRESSION_ZIP));
    for (const char* name : header.repeatsAsRgb ? std::vector{"B", "G", "R"} : std::vector{"Y"}) {
      check(exr_add_channel(context, part, name, EXR_PIXEL_FLOAT, EXR_PERCEPTUALLY_LINEAR, 1, 1));
    }
    check(exr_write_header(context));
  }

  int rowsAtOnce() const override { return zipRows; }

  /// OpenEXR writes its table of offsets when it receives the last block.
  void write(const Rows& rows) override {
    makeInOrder(divideUp(rows.size.height, zipRows), [&](int block) {
      const int first = block * zipRows;
      return
          [this, row = nextRow_ + first, packed = pack(rows.band(first, std::min(zipRows, rows.size.height - first)))] {
            check(exr_write_scanline_chunk(context_.get(), 0, row, packed.data(), packed.size()));
          };
    });
    nextRow_ += rows.size.height;
  }

 private:
  struct Finish {
    void operator()(exr_context_t context) const { exr_finish(&context); }
  };

  std::int64_t put(std::span<const std::byte> bytes, std::uint64_t offset) noexcept {
    try {
      file_->writeAt(offset, bytes);
      return std::ssize(bytes);
    } catch (...) {
      failure_ = std::current_exception();
      return -1;
    }
  }

  void check(exr_result_t result) const {
    if (failure_) std::rethrow_exception(failure_);
    if (result != EXR_ERR_SUCCESS)
      throw FileError(file_->path(), std::string("cannot be written: ") + exr_get_default_error_message(result));
  }

  /// Compresses the differences of the even bytes and then the odd ones. A block that does not shrink is stored raw.
  std::vector<std::byte> pack(const Rows& rows) const {
    const std::size_t pairs = rows.rowBytes() / 2;
    const std::size_t half = pairs * copies_ * rows.size.height;
    const Buffer<std::uint8_t> bytePlanes(cpuBackend(), 2 * half);
    for (int line = 0; line < copies_ * rows.size.height; ++line) {
      const auto* row = rows.row<std::uint8_t>(line / copies_);
      std::uint8_t* even = bytePlanes.data() + line * pairs;
      std::uint8_t* odd = even + half;
      for (std::size_t i = 0; i < pairs; ++i) even[i] = row[2 * i];
      for (std::size_t i = 0; i < pairs; ++i) odd[i] = row[2 * i + 1];
    }
    const Buffer<std::uint8_t> differences(cpuBackend(), bytePlanes.size());
    takeDifferences(bytePlanes.span(), 128, differences.data());
    std::vector<std::byte> packed = deflate(differences.span(), Deflated::zlib);
    if (packed.size() < bytePlanes.size()) return packed;
    packed.resize(bytePlanes.size());
    for (int line = 0; line < copies_ * rows.size.height; ++line) {
      std::copy_n(rows.row(line / copies_), rows.rowBytes(), &packed[line * rows.rowBytes()]);
    }
    return packed;
  }

  OutputFile* file_;
  int copies_;
  int nextRow_ = 0;
  std::exception_ptr failure_;
  std::unique_ptr<std::remove_pointer_t<exr_context_t>, Finish> context_;
};

}  // namespace

WriterPointer openExrWriter(OutputFile& file, const OutputHeader& header) {
  return std::make_unique<ExrWriter>(file, header);
}

}  // namespace heightstack
