#include "tests/support/meshes.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <glm/geometric.hpp>
#include <map>
#include <nlohmann/json.hpp>
#include <set>
#include <sstream>

#include "tests/support/files.hpp"
#include "tests/support/program.hpp"

namespace heightstack::test {
namespace {

void demand(bool holds, const char* rule) {
  if (!holds) throw std::runtime_error(std::string("the mesh breaks a rule: ") + rule);
}

template <class Value>
Value storedAt(const std::string& bytes, std::size_t offset) {
  demand(offset + sizeof(Value) <= bytes.size(), "everything lies within the file");
  Value value;
  std::memcpy(&value, &bytes[offset], sizeof value);
  return value;
}

template <class Value>
std::vector<Value> accessorOf(const nlohmann::json& gltf, const std::string& buffer, std::size_t index) {
  const auto& accessor = gltf.at("accessors").at(index);
  const auto& view = gltf.at("bufferViews").at(accessor.at("bufferView").get<std::size_t>());
  const std::size_t first = view.value("byteOffset", 0UL) + accessor.value("byteOffset", 0UL);
  const std::size_t stride = view.value("byteStride", sizeof(Value));
  std::vector<Value> values(accessor.at("count").get<std::size_t>());
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = storedAt<Value>(buffer, first + i * stride);
  return values;
}

MeshFile parseGlb(const std::string& bytes) {
  demand(bytes.starts_with("glTF") && storedAt<std::uint32_t>(bytes, 8) == bytes.size(), "the header gives the size");
  const auto textBytes = storedAt<std::uint32_t>(bytes, 12);
  const auto gltf = nlohmann::json::parse(bytes.substr(20, textBytes));
  MeshFile mesh{.name = gltf.at("nodes").at(0).at("name")};
  if (!gltf.contains("meshes")) return mesh;
  const std::string buffer = bytes.substr(28 + textBytes);
  const auto& primitive = gltf.at("meshes").at(0).at("primitives").at(0);
  const auto& attributes = primitive.at("attributes");
  mesh.positions = accessorOf<glm::vec3>(gltf, buffer, attributes.at("POSITION"));
  mesh.textureCoordinates = accessorOf<glm::vec2>(gltf, buffer, attributes.at("TEXCOORD_0"));
  if (attributes.contains("NORMAL")) mesh.normals = accessorOf<glm::vec3>(gltf, buffer, attributes.at("NORMAL"));
  const auto indices = accessorOf<std::uint32_t>(gltf, buffer, primitive.at("indices"));
  for (std::size_t i = 0; i < indices.size(); i += 3)
    mesh.triangles.push_back({indices.at(i), indices.at(i + 1), indices.at(i + 2)});
  return mesh;
}

std::size_t objCorner(std::istream& words) {
  std::size_t position = 0;
  words >> position;
  for (std::size_t other = 0; words.good() && words.peek() == '/';) {
    words.ignore() >> other;
    demand(other == position, "a corner's attributes have one number");
  }
  return position - 1;
}

MeshFile parseObj(const std::string& text) {
  MeshFile mesh;
  std::istringstream words(text);
  for (std::string keyword, rest; words >> keyword;) {
    glm::vec3 numbers{};
    if (keyword == "v" || keyword == "vn") {
      words >> numbers.x >> numbers.y >> numbers.z;
      (keyword == "v" ? mesh.positions : mesh.normals).push_back(numbers);
    } else if (keyword == "vt") {
      words >> numbers.x >> numbers.y;
      mesh.textureCoordinates.emplace_back(numbers);
    } else if (keyword == "f") {
      mesh.triangles.push_back({objCorner(words), objCorner(words), objCorner(words)});
    } else {
      demand(keyword == "#" || keyword == "o" || keyword == "s", "each line has a known keyword");
      std::getline(words.ignore(), keyword == "o" ? mesh.name : rest);
    }
    demand(words.good(), "each line is whole");
  }
  return mesh;
}

MeshFile parseStl(const std::string& bytes) {
  demand(!bytes.starts_with("solid") && 84 + 50UL * storedAt<std::uint32_t>(bytes, 80) == bytes.size(), "it is binary");
  MeshFile loose{.isYUp = false};
  for (std::size_t facet = 84; facet < bytes.size(); facet += 50) {
    loose.normals.push_back(storedAt<glm::vec3>(bytes, facet));
    const std::size_t first = loose.positions.size();
    loose.triangles.push_back({first, first + 1, first + 2});
    for (const std::size_t corner : {12, 24, 36}) loose.positions.push_back(storedAt<glm::vec3>(bytes, facet + corner));
  }
  MeshFile mesh = welded({loose});
  mesh.normals = loose.normals;
  return mesh;
}

/// Returns twice the area, in cells, of what runs counter-clockwise on a map.
double turnOnMap(Cell a, Cell b, Cell c) {
  return static_cast<double>(b.column - a.column) * (a.row - c.row) -
         static_cast<double>(c.column - a.column) * (a.row - b.row);
}

/// Whole squares of ground, and the halves that are left beside one void.
class Ground {
 public:
  Ground(const Raster& heights, Rect part) : heights_(heights.rows()), part_(part) {}

  double at(Cell cell) const { return heights_.row<float>(cell.row)[cell.column]; }

  int halvesInSquare(int x, int y) const {
    if (x < part_.left || y < part_.top || x + 1 >= part_.right || y + 1 >= part_.bottom) return 0;
    const std::array corners{at({x, y}), at({x + 1, y}), at({x, y + 1}), at({x + 1, y + 1})};
    return std::max<int>(2 - std::ranges::count_if(corners, [](double height) { return std::isnan(height); }), 0);
  }

  bool mustCover(Cell cell) const {
    const auto [x, y] = cell;
    return !std::isnan(at(cell)) &&
           halvesInSquare(x, y) + halvesInSquare(x - 1, y) + halvesInSquare(x, y - 1) + halvesInSquare(x - 1, y - 1) >
               0;
  }

 private:
  Rows heights_;
  Rect part_;
};

using DirectedEdges = std::set<std::pair<std::size_t, std::size_t>>;

DirectedEdges edgesOf(const MeshFile& mesh) {
  DirectedEdges edges;
  for (const auto& triangle : mesh.triangles) {
    for (std::size_t i = 0; i < 3; ++i)
      demand(edges.emplace(triangle[i], triangle[(i + 1) % 3]).second, "no edge is passed twice the same way");
  }
  return edges;
}

}  // namespace

glm::dvec3 MeshFile::onGround(std::size_t vertex) const {
  const glm::vec3 position = positions.at(vertex);
  return isYUp ? glm::vec3(position.x, -position.z, position.y) : position;
}

Cell MeshFile::cellOf(std::size_t vertex, const Grid& grid) const {
  const glm::dvec2 steps = glm::dvec2(onGround(vertex)) / glm::dvec2(grid.cellWidth, grid.cellHeight);
  const glm::dvec2 whole(std::round(steps.x), std::round(steps.y));
  demand(distance(steps, whole) < 1e-3, "vertices lie over samples");
  return {static_cast<int>(whole.x), grid.size.height - 1 - static_cast<int>(whole.y)};
}

MeshFile readMeshFile(const fs::path& path) {
  if (path.extension() == ".glb") return parseGlb(readText(path));
  return path.extension() == ".obj" ? parseObj(readText(path)) : parseStl(readText(path));
}

std::string gltfFaultsOf(const fs::path& file) {
  const Outcome node = runShell(R"(node -e '
      require(process.env.HEIGHTSTACK_TEST_GLTF_VALIDATOR).validateBytes(fs.readFileSync(process.argv[1])).then(
        ({ issues }) => console.log(issues.numErrors + issues.numWarnings ? issues.messages : "none"))' ')" +
                                file.string() + "'");
  return node.out + node.err;
}

MeshFile welded(const std::vector<MeshFile>& meshes) {
  MeshFile whole{.isYUp = meshes.at(0).isYUp};
  std::map<std::array<float, 3>, std::size_t> numbers;
  for (const MeshFile& mesh : meshes) {
    for (auto triangle : mesh.triangles) {
      for (std::size_t& vertex : triangle) {
        const glm::vec3 at = mesh.positions.at(vertex);
        const auto [entry, isNew] = numbers.try_emplace({at.x, at.y, at.z}, numbers.size());
        if (isNew) whole.positions.push_back(at);
        vertex = entry->second;
      }
      whole.triangles.push_back(triangle);
    }
  }
  return whole;
}

Raster rasterOf(Size size, const std::function<double(int, int)>& heightAt) {
  Raster heights(size, SampleType::f32);
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) heights.rows().row<float>(y)[x] = static_cast<float>(heightAt(x, y));
  }
  return heights;
}

double trueError(const MeshFile& mesh, const Raster& heights, const Grid& grid, Rect part) {
  const Ground ground(heights, part);
  const auto indexOf = [&](Cell cell) { return cell.row * grid.size.width + cell.column; };
  std::vector<Cell> cells;
  std::vector<bool> isVertex(grid.size.cells());
  for (std::size_t i = 0; i < mesh.positions.size(); ++i) {
    const Cell cell = cells.emplace_back(mesh.cellOf(i, grid));
    demand(part.meets({cell.column, cell.row, cell.column + 1, cell.row + 1}), "vertices lie in the part");
    demand(mesh.onGround(i).z == ground.at(cell), "vertices have their samples' heights");
    demand(!isVertex[indexOf(cell)], "no sample is two vertices");
    isVertex[indexOf(cell)] = true;
  }
  edgesOf(mesh);

  std::vector<bool> isCovered(grid.size.cells());
  double error = 0;
  double halves = 0;
  for (const auto& triangle : mesh.triangles) {
    const Cell a = cells.at(triangle[0]);
    const Cell b = cells.at(triangle[1]);
    const Cell c = cells.at(triangle[2]);
    const double whole = turnOnMap(a, b, c);
    demand(whole > 0, "triangles face up");
    halves += whole;
    const auto [left, right] = std::minmax({a.column, b.column, c.column});
    const auto [top, bottom] = std::minmax({a.row, b.row, c.row});
    for (int y = top; y <= bottom; ++y) {
      for (int x = left; x <= right; ++x) {
        const Cell cell{x, y};
        const glm::dvec3 weights(turnOnMap(cell, b, c), turnOnMap(a, cell, c), turnOnMap(a, b, cell));
        if (std::min({weights.x, weights.y, weights.z}) < 0) continue;
        demand(!std::isnan(ground.at(cell)), "no triangle covers a void");
        demand(!isVertex[indexOf(cell)] || cell == a || cell == b || cell == c, "triangles meet at their corners");
        isCovered[indexOf(cell)] = true;
        const double surface = dot(weights, {ground.at(a), ground.at(b), ground.at(c)}) / whole;
        error = std::max(error, std::abs(surface - ground.at(cell)));
      }
    }
  }
  for (int y = part.top; y < part.bottom; ++y) {
    for (int x = part.left; x < part.right; ++x) {
      demand(isCovered[indexOf({x, y})] == ground.mustCover({x, y}), "the ground's samples are covered");
      halves -= ground.halvesInSquare(x, y);
    }
  }
  demand(halves == 0, "the triangles have the ground's area");
  return error;
}

double volumeOfSolid(const MeshFile& mesh) {
  const DirectedEdges edges = edgesOf(mesh);
  for (const auto& [from, to] : edges) demand(edges.contains({to, from}), "each edge joins two triangles");
  demand(mesh.positions.size() + mesh.triangles.size() == edges.size() / 2 + 2, "Euler's formula holds");
  double volume = 0;
  for (const auto& [a, b, c] : mesh.triangles) {
    const glm::dvec3 normal = cross(mesh.onGround(b) - mesh.onGround(a), mesh.onGround(c) - mesh.onGround(a));
    demand(length(normal) > 0, "each triangle has an area");
    volume += dot(mesh.onGround(a), normal) / 6;
  }
  return volume;
}

}  // namespace heightstack::test
