#include "kernels/samples.hpp"

#include <algorithm>

namespace heightstack {

std::string_view nameOf(SampleType type) {
  constexpr std::string_view names[] = {"u8", "u16", "f32"};
  return names[static_cast<int>(type)];
}

void copySamples(const Rows& source, const Rows& target) {
  withSampleType(source.type, [&]<class From>(From) {
    withSampleType(target.type, [&]<class To>(To) {
      for (int row = 0; row < source.size.height; ++row) {
        std::copy_n(source.row<From>(row), source.size.width, target.row<To>(row));
      }
    });
  });
}

int rowsPerBand(std::size_t rowBytes) {
  constexpr std::size_t bandBytes = 512 << 10;
  return static_cast<int>(std::max<std::size_t>(1, bandBytes / rowBytes));
}

}  // namespace heightstack
