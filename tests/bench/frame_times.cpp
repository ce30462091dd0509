// Times the renderer: frame_times INPUT SIDE... prints a row of docs/view.md for each grid of SIDE x SIDE.
#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <ctime>
#include <functional>
#include <string>
#include <vector>

#include "app/io/inputs.hpp"
#include "app/render/headless_context.hpp"
#include "app/render/renderer.hpp"
#include "app/terrain/resident_terrain.hpp"

namespace heightstack {
namespace {

bool isSoftware() { return gl::rendererName().starts_with("llvmpipe"); }

/// Returns wall-clock time. On software GL it returns processor time, which other work on the machine hardly changes.
double millisecondsSoFar() {
  if (isSoftware()) return 1000.0 * static_cast<double>(std::clock()) / CLOCKS_PER_SEC;
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

/// Returns the median time of several runs after a warm-up. Each run lasts until GL has finished.
double millisecondsFor(const std::function<void()>& work) {
  std::vector<double> times;
  for (int run = 0; run <= (isSoftware() ? 5 : 31); ++run) {
    const double start = millisecondsSoFar();
    work();
    glFinish();
    if (run > 0) times.push_back(millisecondsSoFar() - start);
  }
  std::ranges::sort(times);
  return times[times.size() / 2];
}

/// Returns a view from low over the middle of the terrain, with half of it stretching to the horizon.
RenderView fromNear(const Scene& scene, RenderView renderView) {
  const Bounds bounds = scene.bounds(1);
  glm::dvec3 eye = bounds.centre();
  eye.z = scene.vertices->heightAt({eye.x, eye.y}) + bounds.diagonal() / 100;
  renderView.camera.lookFrom({155, 10});
  renderView.camera.focusAt(bounds.diagonal() / 20);
  renderView.camera.move(eye - renderView.camera.eye());
  return renderView;
}

void timeGrid(Renderer& renderer, const std::filesystem::path& input, int side) {
  Stack stack = stackOf({.paths = {input}});
  stack.grid.size = {side, side};
  Progress progress;
  ResidentTerrain terrain(std::move(stack), {}, Purpose::picture, progress);
  VertexBuffer vertices(terrain.composite());
  const auto rebuilding = [&](Rect cells) {
    return millisecondsFor([&] {
      vertices.invalidate(cells);
      vertices.rebuild(terrain.composite());
    });
  };
  const double whole = rebuilding({0, 0, side, side});
  const double kernel = 1000 * vertices.kernelSeconds();
  const double part = rebuilding({side / 3, side / 3, side / 3 + 256, side / 3 + 256});

  const Scene scene{.vertices = &vertices};
  const auto drawing = [&](RenderView renderView) {
    const double milliseconds = millisecondsFor([&] {
      renderView.camera.orbit({1e-4, 0});
      renderer.draw(scene, renderView);
    });
    return fmt::format("{:.2f} ms, {:.2f}", milliseconds, static_cast<double>(renderer.trianglesDrawn()) / 1e6);
  };
  const RenderView far = RenderView::framing(scene, {}, {1920, 1080});
  fmt::print("| {0} x {0} | {1} | {2} | {3:.2f} ms | {4:.2f} ms | {5:.2f} ms |\n", side, drawing(far),
             drawing(fromNear(scene, far)), whole, kernel, part);
}

}  // namespace
}  // namespace heightstack

int main(int count, char** arguments) try {
  using namespace heightstack;
  if (count < 3) throw UsageError("usage: frame_times INPUT SIDE...");
  const HeadlessContext context;
  Renderer renderer;
  fmt::print("{}\n| grid | far, million triangles | near | rebuild all | buildTerrain in that | rebuild 256 x 256 |\n",
             gl::rendererName());
  for (int i = 2; i < count; ++i) timeGrid(renderer, arguments[1], std::stoi(arguments[i]));
  return 0;
} catch (const std::exception& failure) {
  std::fputs(failure.what(), stderr);
  std::fputs("\n", stderr);
  return 1;
}
