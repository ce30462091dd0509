// Works out how a RAW file holds its samples, which the file itself does not say.
#pragma once

#include <bit>

#include "app/io/formats.hpp"

namespace heightstack {

struct RawLayout {
  Size size;
  SampleType type = SampleType::u16;
  std::endian order = std::endian::little;
  std::string assumption;  ///< A note for the user on how the layout was chosen. It may be empty.
};

/// Whatever an option or a sidecar states is kept. For the rest it takes little-endian whole numbers, unless another
/// reading is far smoother. Throws FileError if the length fits no layout, or the sample type stays ambiguous.
RawLayout rawLayoutOf(const Source& source);

}  // namespace heightstack
