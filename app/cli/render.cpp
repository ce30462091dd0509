#include <fmt/core.h>

#include <future>
#include <nlohmann/json.hpp>

#include "app/cli/console.hpp"
#include "app/export/input_guard.hpp"
#include "app/export/project.hpp"
#include "app/gis/ground.hpp"
#include "app/io/companions.hpp"
#include "app/render/headless_context.hpp"
#include "app/render/renderer.hpp"
#include "app/stack/names.hpp"
#include "app/support/text.hpp"

namespace heightstack {

namespace {

struct PictureOptions : Options {
  ViewSettings view;  ///< The stack's view, under the typed options.
};

/// Returns OUT itself, or for a turntable OUT_0000.png and on.
std::filesystem::path framePath(const PictureOptions& options, int frame) {
  if (!options.view.frames) return options.output;
  return std::filesystem::path(options.output)
      .replace_filename(
          fmt::format("{}_{:04}{}", options.output.stem().string(), frame, options.output.extension().string()));
}

void checkPictureFits(Size size) {
  const std::size_t bytes = size.cells() * Picture::channels;
  if (bytes <= cpuBackend().freeBytes()) return;
  throw OutOfMemory(
      fmt::format("not enough memory for a picture of {} x {}, which takes {}; choose a smaller --image-size",
                  size.width, size.height, describeBytes(bytes)));
}

void checkStyle(const RenderStyle& style, const std::vector<LayerKey>& keys, const Grid& grid) {
  if (style.section && !Cut::of(style.section, grid)) {
    throw UsageError(fmt::format("--section misses the terrain, which spans from 0,0 at its south-west to {:g},{:g} m",
                                 grid.eastWest(), grid.northSouth()));
  }
  if (style.mappedLayer.empty() || std::ranges::contains(keys, style.mappedLayer, &LayerKey::name)) return;
  std::string names;
  for (const LayerKey& key : keys) names += (names.empty() ? "" : ", ") + key.name;
  throw UsageError(fmt::format("--{} takes a layer in use ({}), not \"{}\"",
                               style.colouring == Colouring::mask ? "mask" : "thickness", names, style.mappedLayer));
}

RenderView viewOfFrame(const Scene& scene, const PictureOptions& options, int frame) {
  RenderView renderView = RenderView::framing(scene, options.view, options.view.imageSize);
  if (!options.view.frames) return renderView;
  Direction direction = options.view.camera;
  direction.azimuth += 360.0 * frame / *options.view.frames;
  Bounds bounds = scene.bounds(renderView.style.exaggeration);
  if (renderView.style.water)
    bounds.high.z +=
        std::clamp(*renderView.style.water * renderView.style.exaggeration - bounds.high.z, 0.0, bounds.diagonal());
  renderView.camera = OrbitCamera::circling(bounds, direction, renderView.size, renderView.terrainArea());
  return renderView;
}

void reportPictures(const PictureOptions& options, Terrain& terrain, const VertexBuffer& vertices) {
  const int frames = options.view.frames.value_or(1);
  const auto [width, height] = options.view.imageSize;
  if (!options.json) {
    const std::string last = frames > 1 ? " to " + framePath(options, frames - 1).string() : "";
    printLine(fmt::format("{}{}: {} x {} pixels, drawn by {}", framePath(options, 0).string(), last, width, height,
                          gl::rendererName()));
    return;
  }
  Json json = jsonOf(terrain.fullGridSpec());
  json.update({{"drawn_size", {terrain.grid().size.width, terrain.grid().size.height}},
               {"image_size", {width, height}},
               {"device", nameOf(terrain.backend().device())},
               {"layout", nameOf(terrain.stack().layout)},
               {"renderer", gl::rendererName()},
               {"notes", terrain.notes()},
               {"interop", vertices.route() == VertexBuffer::Route::interop}});
  for (int frame = 0; frame < frames; ++frame) json["outputs"].push_back(framePath(options, frame).string());
  printJson(json);
}

void drawPictures(const PictureOptions& options, Terrain& terrain, Renderer& renderer,
                  const std::optional<DrapeImage>& image) {
  const std::filesystem::path& output = options.output;
  VertexBuffer vertices(terrain.composite());
  vertices.rebuild(terrain.composite());
  if (std::min(terrain.grid().size.width, terrain.grid().size.height) < 2) {
    throw FileError(output, "there is nothing to draw: a surface needs 2 x 2 cells; --size enlarges the grid");
  }
  if (vertices.heights().empty()) throw FileError(output, "there is nothing to draw: every cell is a void");
  const std::vector<LayerKey> keys = keysOf(terrain);
  LayerView layers;
  layers.setMaterials(materialKeysOf(terrain));
  std::vector<LayerKey> nameable = keys;
  if (options.view.style.colouring == Colouring::mask) nameable.append_range(layers.materials());
  checkStyle(options.view.style, nameable, terrain.grid());
  layers.follow(terrain.composite(), keys, vertices, options.view.style);
  const GridSpec& gridSpec = terrain.plan();
  std::optional<Drape> drape;
  if (image) drape.emplace(image->placedOn(gridSpec));
  std::optional<RiverMap> rivers;
  if (options.view.style.rivers)
    rivers.emplace(RiverImage::of(RiverGround::of(vertices), options.view.style, ProgressLine(options).progress()));
  const Scene scene{&vertices, &layers, drape ? &*drape : nullptr,
                    gridSpec.place ? trueNorthOn(*gridSpec.place, gridSpec.grid.size) : 0, rivers ? &*rivers : nullptr};
  for (int frame = 0; frame < options.view.frames.value_or(1); ++frame) {
    const Picture picture = renderer.renderToImage(scene, viewOfFrame(scene, options, frame));
    if (!renderer.showedTerrain()) {
      throw FileError(framePath(options, frame),
                      "there is nothing to draw: the terrain covers no pixel, being too thin for --image-size, only "
                      "lone cells among voids, or all cut away by --section");
    }
    OutputFile file(framePath(options, frame));
    writePng(picture, file);
    RasterCommit commit;
    commit.addRaster(file, filesBeside(file.path()));
    commit.run();
  }
  reportPictures(options, terrain, vertices);
}

}  // namespace

void runRender(const Options& typed) {
  if (extensionOf(typed.output) != ".png") throw UsageError(typed.output.string() + ": render writes .png files");
  Project project = Project::open(typed.inputs, typed.resources);
  const PictureOptions options{typed, project.stack().view};
  checkPictureFits(options.view.imageSize);
  checkWritable(framePath(options, 0));
  std::vector<std::filesystem::path> paths;
  for (int frame = 0; frame < options.view.frames.value_or(1); ++frame) {
    if (std::error_code error; equivalent(paths.emplace_back(framePath(options, frame)), options.view.drape, error))
      throw FileError(paths.back(), "it is the draped picture; choose another name");
  }
  refuseOutputsAmongInputs(paths, options.inputs, project.stack());

  std::future<ResidentTerrain> loading =
      std::async(std::launch::async, [&] { return project.load(ProgressLine(options).progress()); });
  const HeadlessContext context;
  Renderer renderer;
  std::optional<DrapeImage> drape;
  if (!options.view.drape.empty()) drape = DrapeImage::read(options.view.drape);
  const auto draw = [&](ResidentTerrain& terrain) {
    terrain.editedComposite().catchUp(ProgressLine(options).progress());
    noteAssumptions(options, terrain);
    drawPictures(options, terrain, renderer, drape);
  };
  project.draw(loading.get(), draw, [&](const std::string& note) { printNote(options, "note: " + note); });
}

}  // namespace heightstack
