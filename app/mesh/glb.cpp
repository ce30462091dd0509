#include <fmt/core.h>
#include <tbb/blocked_range.h>
#include <tbb/parallel_reduce.h>

#include <glm/common.hpp>
#include <limits>
#include <nlohmann/json.hpp>

#include "app/mesh/writers.hpp"

namespace heightstack {
namespace {

using Json = nlohmann::json;

struct Box {
  glm::vec3 low{HeightRange::infinity};
  glm::vec3 high{-HeightRange::infinity};

  Box joinedWith(const Box& other) const { return {min(low, other.low), max(high, other.high)}; }
};

Box boxOf(const PlacedMesh& placed) {
  return tbb::parallel_reduce(
      tbb::blocked_range<std::size_t>(0, placed.mesh.vertices.size()), Box{},
      [&](const tbb::blocked_range<std::size_t>& range, Box box) {
        for (std::size_t i = range.begin(); i < range.end(); ++i) {
          const glm::vec3 position = withYUp(placed.position(i));
          box = box.joinedWith({position, position});
        }
        return box;
      },
      [](const Box& one, const Box& other) { return one.joinedWith(other); });
}

/// The layout of the binary chunk. Interleaved positions, texture coordinates and normals come before the triangles,
/// and any texture comes last.
struct GlbBuffer {
  std::size_t stride, vertexBytes, triangleBytes, textureBytes;

  explicit GlbBuffer(const PlacedMesh& placed)
      : stride(sizeof(glm::vec3) + sizeof(glm::vec2) + (placed.hasNormals() ? sizeof(glm::vec3) : 0)),
        vertexBytes(placed.mesh.vertices.size() * stride),
        triangleBytes(placed.mesh.triangles.span().size_bytes()),
        textureBytes(triangleBytes > 0 ? placed.settings.texture.size() : 0) {}

  std::size_t bytes() const { return vertexBytes + triangleBytes + roundUp<std::size_t>(textureBytes, 4); }
};

void describeTexture(Json& gltf, const GlbBuffer& buffer) {
  constexpr int clampToEdge = 33071;
  gltf["images"] = {{{"bufferView", gltf["bufferViews"].size()}, {"mimeType", "image/png"}}};
  gltf["bufferViews"].push_back(
      {{"buffer", 0}, {"byteOffset", buffer.vertexBytes + buffer.triangleBytes}, {"byteLength", buffer.textureBytes}});
  gltf["samplers"] = {{{"wrapS", clampToEdge}, {"wrapT", clampToEdge}}};
  gltf["textures"] = {{{"source", 0}, {"sampler", 0}}};
  gltf["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]["index"] = 0;
}

void describeMesh(Json& gltf, const PlacedMesh& placed, const GlbBuffer& buffer) {
  constexpr int unsignedInt = 5125;
  constexpr int floatingPoint = 5126;
  constexpr int arrayBuffer = 34962;
  constexpr int elementArrayBuffer = 34963;
  gltf["buffers"] = {{{"byteLength", buffer.bytes()}}};
  gltf["bufferViews"] = {
      {{"buffer", 0}, {"byteLength", buffer.vertexBytes}, {"byteStride", buffer.stride}, {"target", arrayBuffer}},
      {{"buffer", 0},
       {"byteOffset", buffer.vertexBytes},
       {"byteLength", buffer.triangleBytes},
       {"target", elementArrayBuffer}}};
  Json& accessors = gltf["accessors"];
  accessors.push_back({{"bufferView", 1},
                       {"componentType", unsignedInt},
                       {"type", "SCALAR"},
                       {"count", 3 * placed.mesh.triangles.size()}});
  Json attributes;
  const auto addAttribute = [&](const char* name, const char* type, std::size_t offset) -> Json& {
    attributes[name] = accessors.size();
    return accessors.emplace_back(Json{{"bufferView", 0},
                                       {"byteOffset", offset},
                                       {"componentType", floatingPoint},
                                       {"type", type},
                                       {"count", placed.mesh.vertices.size()}});
  };
  const auto [low, high] = boxOf(placed);
  addAttribute("POSITION", "VEC3", 0).update({{"min", {low.x, low.y, low.z}}, {"max", {high.x, high.y, high.z}}});
  addAttribute("TEXCOORD_0", "VEC2", sizeof(glm::vec3));
  if (placed.hasNormals()) addAttribute("NORMAL", "VEC3", sizeof(glm::vec3) + sizeof(glm::vec2));
  // With no material of its own, a mesh is drawn as metal.
  gltf["materials"] = {{{"name", "ground"}, {"pbrMetallicRoughness", {{"metallicFactor", 0}}}}};
  if (buffer.textureBytes > 0) describeTexture(gltf, buffer);
  const Json primitive{{"attributes", attributes}, {"indices", 0}, {"material", 0}};
  gltf["meshes"] = {{{"name", placed.name()}, {"primitives", Json::array({primitive})}}};
  gltf["nodes"][0]["mesh"] = 0;
}

std::string describeScene(const PlacedMesh& placed, const GlbBuffer& buffer) {
  Json gltf{{"asset", {{"version", "2.0"}, {"generator", "Heightstack"}}}, {"scene", 0}};
  gltf["scenes"][0]["nodes"][0] = 0;
  gltf["nodes"][0]["name"] = placed.name();
  if (buffer.bytes() > 0) describeMesh(gltf, placed, buffer);
  std::string text = gltf.dump(-1, ' ', false, Json::error_handler_t::replace);
  text.resize(roundUp<std::size_t>(text.size(), 4), ' ');
  return text;
}

void checkGlbSize(const OutputFile& file, std::size_t bytes) {
  if (bytes <= std::numeric_limits<std::uint32_t>::max()) return;
  throw FileError(file.path(),
                  fmt::format("the mesh takes {:.1f} GiB, and a .glb holds less than 4; raise ⟨max_error⟩, "
                              "or use ⟨max_triangles⟩ or ⟨tiles⟩",
                              static_cast<double>(bytes) / 0x1p30));
}

/// Returns a four-letter tag as the number that a header holds.
constexpr std::size_t fourLetters(const char (&letters)[5]) {
  return letters[0] | letters[1] << 8 | letters[2] << 16 | letters[3] << 24;
}

void writeWords(OutputFile& file, std::initializer_list<std::size_t> words) {
  const std::vector<std::uint32_t> narrow(words.begin(), words.end());
  file.write(std::as_bytes(std::span(narrow)));
}

}  // namespace

void writeGlb(OutputFile& file, const PlacedMesh& placed, Phase& phase) {
  const GlbBuffer buffer(placed);
  checkGlbSize(file, buffer.bytes());
  const std::string scene = describeScene(placed, buffer);
  const std::size_t bytes = 20 + scene.size() + (buffer.bytes() > 0 ? 8 + buffer.bytes() : 0);
  checkGlbSize(file, bytes);
  writeWords(file, {fourLetters("glTF"), 2, bytes, scene.size(), fourLetters("JSON")});
  file.write(scene);
  if (buffer.bytes() == 0) return;
  writeWords(file, {buffer.bytes(), fourLetters("BIN\0")});
  writeRecords(file, placed.mesh.vertices.size(), buffer.stride, phase, 0.7, [&](std::size_t i, char* out) {
    out = packed(out, withYUp(placed.position(i)), placed.uv(i));
    return placed.hasNormals() ? packed(out, withYUp(placed.normal(i))) : out;
  });
  writeRecords(file, placed.mesh.triangles.size(), sizeof(Triangle), phase, 0.3,
               [&](std::size_t i, char* out) { return packed(out, placed.mesh.triangles.data()[i]); });
  if (buffer.textureBytes == 0) return;
  file.write(placed.settings.texture);
  file.write(std::string(-buffer.textureBytes % 4, '\0'));
}

}  // namespace heightstack
