#include <charconv>

#include "app/mesh/writers.hpp"

namespace heightstack {
namespace {

constexpr std::size_t longestNumber = 16;

/// Replaces the characters that would end a line, continue it, or start a comment.
std::string objName(std::string name) {
  std::ranges::replace_if(
      name, [](unsigned char letter) { return letter <= ' ' || letter == 127 || letter == '\\' || letter == '#'; },
      '_');
  return name;
}

/// Each number has the fewest digits that read back to the same float.
template <int Count>
char* numbersLine(char* out, std::string_view keyword, glm::vec<Count, float> numbers) {
  out = std::ranges::copy(keyword, out).out;
  for (int i = 0; i < Count; ++i) {
    *out++ = ' ';
    out = std::to_chars(out, out + longestNumber, numbers[i]).ptr;
  }
  *out++ = '\n';
  return out;
}

/// A corner has the same index for its position, its texture coordinates and its normal.
char* faceLine(char* out, const Triangle& triangle, int attributes) {
  *out++ = 'f';
  for (const std::uint32_t vertex : triangle) {
    std::array<char, longestNumber> digits{};
    const auto length = std::to_chars(digits.begin(), digits.end(), vertex + 1).ptr - digits.begin();
    for (int i = 0; i < attributes; ++i) {
      packed(out, i == 0 ? ' ' : '/', digits);
      out += 1 + length;
    }
  }
  *out++ = '\n';
  return out;
}

}  // namespace

void writeObj(OutputFile& file, const PlacedMesh& placed, Phase& phase) {
  constexpr std::size_t longestRecord = 10 * (longestNumber + 1);
  file.write("# Heightstack terrain: x east, y up, z south\no " + objName(placed.name()) + "\n");
  const auto writeVertices = [&](std::string_view keyword, const auto& numbersOf) {
    writeRecords(file, placed.mesh.vertices.size(), longestRecord, phase, 0.2,
                 [&](std::size_t i, char* out) { return numbersLine(out, keyword, numbersOf(i)); });
  };
  writeVertices("v", [&](std::size_t i) { return withYUp(placed.position(i)); });
  writeVertices("vt", [&](std::size_t i) { return glm::vec2(placed.uv(i).x, 1 - placed.uv(i).y); });
  if (placed.hasNormals()) {
    writeVertices("vn", [&](std::size_t i) { return withYUp(placed.normal(i)); });
    file.write("s 1\n");
  }
  writeRecords(file, placed.mesh.triangles.size(), longestRecord, phase, 0.4, [&](std::size_t i, char* out) {
    return faceLine(out, placed.mesh.triangles.data()[i], placed.hasNormals() ? 3 : 2);
  });
}

}  // namespace heightstack
