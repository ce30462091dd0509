#include "app/io/formats/exr.hpp"

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfIO.h>
#include <ImfInputFile.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <openexr.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <utility>

#include "app/io/formats/byte_order.hpp"
#include "app/raster/block_reader.hpp"
#include "app/support/errors.hpp"
#include "app/support/pool.hpp"
#include "app/support/text.hpp"

namespace heightstack {
namespace {

/// Decodes the file on one thread. OpenEXR's own threads would ignore --threads, and compete with other layers.
class ExrDecoder : private Imf::IStream {
 public:
  explicit ExrDecoder(const InputFile& file)
      : Imf::IStream(file.path().string().c_str()), file_(&file), image_(*this, 0) {}

  Imf::InputFile& image() { return image_; }

 private:
  bool read(char* bytes, int count) override {
    if (file_->readAt(position_, std::as_writable_bytes(std::span(bytes, count))) < static_cast<std::size_t>(count))
      file_->failAsTruncated();
    position_ += count;
    return position_ < file_->size();
  }
  std::uint64_t tellg() override { return position_; }
  void seekg(std::uint64_t position) override { position_ = position; }

  const InputFile* file_;
  std::uint64_t position_ = 0;
  Imf::InputFile image_;
};

/// OpenEXR's C++ reader allocates whatever size an attribute claims, so the sizes are checked against the file first.
void checkAttributeSizes(InputFile& file) {
  const auto skipName = [&] {
    std::byte letter{1};
    const std::uint64_t start = file.position();
    while (letter != std::byte{0}) file.read({&letter, 1});
    return file.position() - start > 1;
  };
  file.seek(8);
  while (skipName()) {
    skipName();
    std::array<std::byte, 4> size{};
    file.read(size);
    file.seek(file.position() + numberAt(size.data(), 4, std::endian::little));
  }
}

/// OpenEXR's C reader validates the attributes' values, though version 3.1 does not validate all of their sizes.
void checkAttributeValues(const InputFile& file) {
  exr_context_initializer_t options = EXR_DEFAULT_CONTEXT_INITIALIZER;
  options.error_handler_fn = [](exr_const_context_t, exr_result_t, const char*) {};
  options.max_image_width = options.max_image_height = options.max_tile_width = options.max_tile_height = maxSide;
  exr_context_t context = nullptr;
  const exr_result_t result = exr_start_read(&context, file.path().string().c_str(), &options);
  exr_finish(&context);
  if (result != EXR_ERR_SUCCESS) {
    file.fail(fmt::format("it is damaged or truncated, or a side passes {} (OpenEXR: {})", maxSide,
                          exr_get_default_error_message(result)));
  }
}

class ExrReader final : public BlockReader {
 public:
  explicit ExrReader(InputFile file)
      : file_(std::move(file)), decoders_([this] { return std::make_unique<ExrDecoder>(file_); }) {
    checkAttributeSizes(file_);
    checkAttributeValues(file_);
    withImage([&](const Imf::InputFile& image) { describe(image.header()); });
  }

 private:
  template <class Use>
  void withImage(const Use& use) {
    try {
      decoders_.lend([&](ExrDecoder& decoder) { use(decoder.image()); });
    } catch (const FileError&) {
      throw;
    } catch (const std::exception& failure) {
      file_.fail(fmt::format("it is damaged or truncated (OpenEXR: {})", failure.what()));
    }
  }

  void describe(const Imf::Header& exr) {
    window_ = exr.displayWindow();
    header_.format = "EXR";
    const auto sizeOf = [&](const Imath::Box2i& box) {
      return checkedSize(file_.path(), std::int64_t{box.max.x} - box.min.x + 1,
                         std::int64_t{box.max.y} - box.min.y + 1);
    };
    header_.size = sizeOf(window_);
    data_ = exr.dataWindow();
    dataWidth_ = sizeOf(data_).width;
    header_.type = SampleType::f32;
    header_.kind = RasterKind::floats;
    chooseChannels(exr.channels());
    constexpr const char* depths[] = {"32-bit", "16-bit float", "32-bit float"};
    header_.depth = depths[exr.channels()[channels_[0]].type];

    // Only DWAB packs more than 32 scan lines together.
    pieceRows_ = exr.compression() == Imf::DWAB_COMPRESSION ? 256 : 32;
    if (exr.hasTileDescription())
      pieceRows_ = static_cast<int>(std::clamp<unsigned>(exr.tileDescription().ySize, 1, header_.size.height));
    header_.blockRows = roundUp(256, pieceRows_);
    const int decoders = std::min(tbb::this_task_arena::max_concurrency(), header_.blockRows / pieceRows_);
    header_.workingBytes = std::max<std::size_t>(dataWidth_, header_.size.width) * sizeof(float) * channels_.size() *
                           decoders * 3 * pieceRows_;
  }

  /// Matches channels by the last part of their names, since renderers put a layer's name before it.
  void chooseChannels(const Imf::ChannelList& list) {
    std::vector<std::string> names;
    for (auto channel = list.begin(); channel != list.end(); ++channel) names.emplace_back(channel.name());
    const auto find = [&](const std::string& wanted) -> std::string {
      const auto isWanted = [&](const std::string& name) { return lowerCase(name) == wanted; };
      const auto endsSo = [&](const std::string& name) { return lowerCase(name).ends_with("." + wanted); };
      if (const auto exact = std::ranges::find_if(names, isWanted); exact != names.end()) return *exact;
      return std::ranges::count_if(names, endsSo) == 1 ? *std::ranges::find_if(names, endsSo) : "";
    };
    const std::string alpha = names.size() > 1 ? find("a") : "";
    std::erase(names, alpha);
    channels_ = {find("r"), find("g"), find("b")};
    header_.hasColour = !std::ranges::contains(channels_, "");
    if (!header_.hasColour) {
      channels_ = {find("y"), find("height"), find("r"), find("z"), names.size() == 1 ? names[0] : ""};
      std::erase(channels_, "");
      if (channels_.empty())
        file_.fail(fmt::format("none of its channels ({}) is Y, R, Z or height; save the heights alone",
                               fmt::join(names, ", ")));
      channels_.resize(1);
    }
    header_.hasAlpha = !alpha.empty();
    // Colour is stored multiplied by alpha, and data such as Z is not.
    header_.isPremultiplied = header_.hasColour || channels_[0] == find("y") || channels_[0] == find("r");
    if (header_.hasAlpha) channels_.push_back(alpha);
  }

  void readBlocks(int firstRow, Planes planes) override {
    tbb::parallel_for(0, planes[0].size.height, pieceRows_, [&](int top) {
      const std::vector<Rows> piece = bandOf(planes, top, std::min(pieceRows_, planes[0].size.height - top));
      const int y = window_.min.y + firstRow + top;
      data_ == window_ ? decode(y, piece) : decodeCropped(y, piece);
    });
  }

  /// Fills planes that are as wide as the data window, from its row `y` on.
  void decode(int y, Planes planes) {
    Imf::FrameBuffer frame;
    const Size size = planes[0].size;
    for (std::size_t i = 0; i < planes.size(); ++i) {
      frame.insert(channels_[i], Imf::Slice::Make(Imf::FLOAT, planes[i].data, Imath::V2i(data_.min.x, y), size.width,
                                                  size.height, sizeof(float), planes[i].pitch));
    }
    withImage([&](Imf::InputFile& image) {
      image.setFrameBuffer(frame);
      image.readPixels(y, y + size.height - 1);
    });
  }

  /// Decodes the display window. Data outside it is dropped, and its cells without data are voids.
  void decodeCropped(int y, Planes planes) {
    fillWithVoids(planes);
    const Rect shown{window_.min.x, y, window_.max.x + 1, y + planes[0].size.height};
    const Rect held = shown.within({data_.min.x, data_.min.y, data_.max.x + 1, data_.max.y + 1});
    if (held.empty()) return;
    RasterHeader stored = header_;
    stored.size.width = dataWidth_;
    const PlaneBuffer buffer(stored, held.size().height);
    const std::vector<Rows> rows = buffer.band(0, held.size().height);
    decode(held.top, rows);
    copyPlanes(partOf(rows, held.moved(-data_.min.x, -held.top)), partOf(planes, held.countedIn(shown)));
  }

  InputFile file_;
  Pool<std::unique_ptr<ExrDecoder>> decoders_;
  Imath::Box2i window_;  ///< The display window.
  Imath::Box2i data_;
  int dataWidth_ = 0;
  std::vector<std::string> channels_;
  int pieceRows_ = 0;
};

}  // namespace

bool isExr(std::string_view head) { return head.starts_with("\x76\x2f\x31\x01"); }

ReaderPointer openExr(Source source) { return std::make_unique<ExrReader>(std::move(source.file)); }

}  // namespace heightstack
