// Times meshing alone, and with each format's writing, on a square of little-endian floats. It prints one line of JSON.
// mesh_speed FILE.r32 MAX_ERROR MAX_TRIANGLES|0 [FILE_TO_WRITE...]
#include <fmt/core.h>

#include <chrono>
#include <cmath>
#include <ctime>
#include <map>

#include "app/mesh/budget.hpp"
#include "app/raster/raster.hpp"
#include "app/support/input_file.hpp"

namespace heightstack::test {
namespace {

Raster squareOfFloats(const char* path) {
  InputFile file(path);
  const int side = static_cast<int>(std::sqrt(file.size() / sizeof(float)));
  Raster heights({side, side}, SampleType::f32);
  file.read(std::as_writable_bytes(heights.samples<float>()));
  return heights;
}

/// On the wall's clock, and of all threads together.
template <class Work>
std::string timesOf(const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  const std::clock_t cpuStart = std::clock();
  work();
  return fmt::format(R"("seconds": {:.4f}, "cpu_seconds": {:.4f})",
                     std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count(),
                     static_cast<double>(std::clock() - cpuStart) / CLOCKS_PER_SEC);
}

void timeMeshing(const Raster& heights, const MeshSettings& settings, std::span<char*> outputs) {
  const std::map<std::string, MeshFormat> formats{
      {".glb", MeshFormat::glb}, {".obj", MeshFormat::obj}, {".stl", MeshFormat::stl}};
  const Rect whole = Rect::of(heights.size());
  Progress progress;
  Phase phase(progress, 1);
  Mesh mesh;
  const std::string times =
      timesOf([&] { mesh = fitToBudget(GridHeights(heights.rows()), {&whole, 1}, settings, phase).surface; });
  fmt::print(R"({{{}, "triangles": {}, "error": {})", times, mesh.triangles.size(), mesh.error);
  mesh = {};
  for (const std::filesystem::path path : outputs) {
    const std::string withWriting = timesOf([&] {
      OutputFile file(path);
      writeMesh(file, formats.at(path.extension()), GridHeights(heights.rows()), {heights.size()}, whole, settings,
                progress);
      file.commit();
    });
    fmt::print(R"(, "{}": {{{}}})", path.extension().string(), withWriting);
  }
  fmt::print("}}\n");
}

}  // namespace
}  // namespace heightstack::test

int main(int argc, char** argv) {
  using namespace heightstack;
  try {
    if (argc < 4)
      throw std::invalid_argument("usage: mesh_speed FILE.r32 MAX_ERROR MAX_TRIANGLES|0 [FILE_TO_WRITE...]");
    MeshSettings settings{.maxError = std::stod(argv[2])};
    if (const std::size_t budget = std::stoull(argv[3]); budget > 0) settings.maxTriangles = budget;
    test::timeMeshing(test::squareOfFloats(argv[1]), settings, {argv + 4, argv + argc});
  } catch (const std::exception& failure) {
    std::fprintf(stderr, "mesh_speed: %s\n", failure.what());
    return 1;
  }
}
