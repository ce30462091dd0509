#include <glm/geometric.hpp>

#include "app/mesh/writers.hpp"

namespace heightstack {

void writeStl(OutputFile& file, const PlacedMesh& placed, Phase& phase) {
  const std::span<const Triangle> triangles = placed.mesh.triangles.span();
  // The header omits the user's name, since one that starts with "solid" passes for ASCII STL.
  std::string header = "Heightstack terrain: x east, y north, z up";
  header.resize(84);
  packed(&header[80], static_cast<std::uint32_t>(triangles.size()));
  file.write(header);
  writeRecords(file, triangles.size(), 50, phase, 1, [&](std::size_t i, char* out) {
    const glm::vec3 a = placed.position(triangles[i][0]);
    const glm::vec3 b = placed.position(triangles[i][1]);
    const glm::vec3 c = placed.position(triangles[i][2]);
    const glm::vec3 normal = normalize(cross(glm::dvec3(b) - glm::dvec3(a), glm::dvec3(c) - glm::dvec3(a)));
    return packed(out, normal, a, b, c, std::uint16_t{0});
  });
}

}  // namespace heightstack
