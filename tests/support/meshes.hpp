// Mesh files read back by their formats' rules, and measured slowly and plainly.
#pragma once

#include <array>
#include <filesystem>
#include <functional>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <string>
#include <vector>

#include "app/raster/raster.hpp"

namespace heightstack::test {

/// A mesh in the file's own axes. An STL's equal corners become one vertex, and it has one normal for each triangle.
struct MeshFile {
  bool isYUp = true;
  std::string name;
  std::vector<glm::vec3> positions, normals;
  std::vector<glm::vec2> textureCoordinates;
  std::vector<std::array<std::size_t, 3>> triangles;

  /// Returns a vertex's position as east, north and up.
  glm::dvec3 onGround(std::size_t vertex) const;
  Cell cellOf(std::size_t vertex, const Grid& grid) const;
};

/// Reads a mesh in the format of its extension. Throws if the file breaks a rule of that format.
MeshFile readMeshFile(const std::filesystem::path& path);

/// Returns "none\n", or the errors and warnings of the validator in HEIGHTSTACK_TEST_GLTF_VALIDATOR.
std::string gltfFaultsOf(const std::filesystem::path& file);

/// Joins the meshes' positions and triangles, merging vertices that lie at the same place.
MeshFile welded(const std::vector<MeshFile>& meshes);

Raster rasterOf(Size size, const std::function<double(int column, int row)>& heightAt);

/// Returns the greatest vertical distance of a sample from a triangle over it. Throws unless each vertex is a different
/// sample, each triangle faces up, none covers a void, and together they cover the ground of `part` once, with no
/// T-junction.
double trueError(const MeshFile& mesh, const Raster& heights, const Grid& grid, Rect part);

/// Throws unless each edge is passed once each way, the shape has no handle, and each triangle has an area.
double volumeOfSolid(const MeshFile& mesh);

}  // namespace heightstack::test
