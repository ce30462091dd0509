// Declares the mesh writers, and the loop that they share.
#pragma once

#include <algorithm>
#include <bit>
#include <cstring>
#include <vector>

#include "app/mesh/phase.hpp"
#include "app/mesh/placement.hpp"
#include "app/support/in_order.hpp"

namespace heightstack {

void writeGlb(OutputFile& file, const PlacedMesh& placed, Phase& phase);
void writeObj(OutputFile& file, const PlacedMesh& placed, Phase& phase);
void writeStl(OutputFile& file, const PlacedMesh& placed, Phase& phase);

/// Copies the bytes of the values to `out`, and returns their end.
template <class... Values>
char* packed(char* out, const Values&... values) {
  static_assert(std::endian::native == std::endian::little);
  ((std::memcpy(out, &values, sizeof values), out += sizeof values), ...);
  return out;
}

/// Encodes records on all cores and writes them in order, as this share of the phase. `encode(index, out)` gives the
/// end of what it put at `out`, which is at most `longest` bytes.
template <class Encode>
void writeRecords(OutputFile& file, std::size_t count, std::size_t longest, Phase& phase, double share,
                  const Encode& encode) {
  constexpr std::size_t batch = 8192;
  const std::size_t batches = divideUp(count, batch);
  std::vector<std::vector<char>> buffers(mostBlocksInFlight());
  makeInOrder(static_cast<int>(batches), [&](std::size_t index) {
    std::vector<char>& buffer = buffers[index % buffers.size()];
    buffer.resize(std::min(batch, count) * longest);
    char* out = buffer.data();
    for (std::size_t i = index * batch; i < std::min((index + 1) * batch, count); ++i) out = encode(i, out);
    return [&, bytes = std::string_view(buffer.data(), out)] {
      file.write(bytes);
      phase.advance(share / static_cast<double>(batches));
    };
  });
}

}  // namespace heightstack
