#include "app/io/formats/netcdf_length.hpp"

#include <array>
#include <vector>

#include "app/io/formats/byte_order.hpp"

namespace heightstack {
namespace {

/// Walks the header of classic NetCDF, or of its variant with 64-bit offsets.
class HeaderWalker {
 public:
  explicit HeaderWalker(InputFile& file) : file_(&file) {}

  void checkVariables() {
    const bool wideOffsets = (number() & 0xff) == 2;
    number();
    for (std::uint32_t count = listLength(); count > 0; --count) {
      skip(number());
      dimensions_.push_back(number());
    }
    skipAttributes();
    for (std::uint32_t count = listLength(); count > 0; --count) {
      skip(number());
      // The unlimited dimension has a length of zero here, so only a variable's first record is counted.
      double values = 1;
      for (std::uint32_t rank = number(); rank > 0; --rank) values *= std::max(lengthOf(number()), 1U);
      skipAttributes();
      const double bytes = values * bytesOfType(number());
      number();
      const double high = wideOffsets ? number() * 0x1p32 : 0;
      if (high + number() + bytes > static_cast<double>(file_->size())) file_->failAsTruncated();
    }
  }

 private:
  static int bytesOfType(std::uint32_t type) { return std::array{1, 1, 1, 2, 4, 4, 8}[type <= 6 ? type : 0]; }
  std::uint32_t lengthOf(std::uint32_t dimension) const {
    return dimension < dimensions_.size() ? dimensions_[dimension] : 0;
  }

  std::uint32_t number() {
    std::array<std::byte, 4> bytes{};
    file_->read(bytes);
    return numberAt(bytes.data(), 4, std::endian::big);
  }

  std::uint32_t listLength() {
    number();
    return number();
  }

  void skip(std::uint64_t bytes) { file_->seek(file_->position() + roundUp<std::uint64_t>(bytes, 4)); }

  void skipAttributes() {
    for (std::uint32_t count = listLength(); count > 0; --count) {
      skip(number());
      const std::uint64_t bytes = bytesOfType(number());
      skip(bytes * number());
    }
  }

  InputFile* file_;
  std::vector<std::uint32_t> dimensions_;
};

}  // namespace

void checkNetCdfLength(InputFile& file) {
  if (const std::string signature = file.head(4); signature == "CDF\x01" || signature == "CDF\x02")
    HeaderWalker(file).checkVariables();
}

}  // namespace heightstack
