#include <fmt/core.h>

#include <future>
#include <nlohmann/json.hpp>

#include "app/cli/console.hpp"
#include "app/io/companions.hpp"
#include "app/render/headless_context.hpp"
#include "app/render/renderer.hpp"
#include "app/stack/names.hpp"
#include "app/support/text.hpp"

namespace heightstack {

void runRender(const Options& options) {
  const std::filesystem::path& output = options.output;
  if (lowerCase(output.extension().string()) != ".png")
    throw UsageError(output.string() + ": render writes .png files");
  checkWritable(output);
  Stack stack = stackOf(options.inputs);
  refuseOutputAmongInputs(output, options.inputs, stack);

  std::future<Terrain> loading = std::async(std::launch::async, [&] {
    return Terrain(std::move(stack), options.resources, Purpose::picture, ProgressLine(options).progress());
  });
  const HeadlessContext context;
  Renderer renderer;
  Terrain terrain = loading.get();
  noteAssumptions(options, terrain);

  VertexBuffer vertices(terrain);
  vertices.rebuild(terrain);
  if (std::min(terrain.grid().size.width, terrain.grid().size.height) < 2) {
    throw FileError(output, "there is nothing to draw: a surface needs 2 x 2 cells; --size enlarges the grid");
  }
  if (vertices.heights().empty()) throw FileError(output, "there is nothing to draw: every cell is a void");
  renderer.draw(&vertices, Shot::framing(vertices, options.view, options.imageSize));
  OutputFile file(output);
  writePng(renderer.download(), file);
  commitWithCompanion(file, Companion::none, {}, std::nullopt);

  const bool interop = vertices.route() == VertexBuffer::Route::interop;
  if (!options.json) {
    printLine(fmt::format("{}: {} x {} pixels, drawn by {}", output.string(), options.imageSize.width,
                          options.imageSize.height, gl::rendererName()));
    return;
  }
  Json json = jsonOf(terrain.plan());
  json.update({{"image_size", {options.imageSize.width, options.imageSize.height}},
               {"device", nameOf(terrain.backend().device())},
               {"layout", nameOf(terrain.stack().layout)},
               {"renderer", gl::rendererName()},
               {"interop", interop},
               {"outputs", Json::array({output.string()})}});
  printJson(json);
}

}  // namespace heightstack
