#include "app/render/layer_view.hpp"

#include <algorithm>
#include <glm/glm.hpp>
#include <map>
#include <ranges>
#include <utility>

#include "app/render/mesh_point.hpp"

namespace heightstack {
namespace {

Rect cellsUnder(const Cut& cut, const Grid& grid) {
  const glm::ivec2 from = cellOf(cut.at(cut.plotted.low), grid);
  const glm::ivec2 to = cellOf(cut.at(cut.plotted.high), grid);
  return Rect{std::min(from.x, to.x), std::min(from.y, to.y), std::max(from.x, to.x), std::max(from.y, to.y)}.grown(2);
}

std::vector<LayerKey> keysAmong(const Terrain& terrain, std::span<const std::size_t> layers) {
  std::vector<LayerKey> keys;
  std::map<std::string, int> namesakes;
  for (const std::size_t layer : layers) {
    const auto [red, green, blue] = colourOf(terrain.stack(), layer).rgb;
    const std::string& name = terrain.stack().layers[layer].name;
    const int count = ++namesakes[name];
    keys.push_back({count > 1 ? name + " (" + std::to_string(count) + ")" : name, glm::vec3(red, green, blue) / 255.0f,
                    terrain.plan().layers[layer].role.nesting > 0});
  }
  return keys;
}

}  // namespace

std::vector<LayerKey> keysOf(const Terrain& terrain) { return keysAmong(terrain, terrain.usedLayers()); }

std::vector<LayerKey> materialKeysOf(const Terrain& terrain) {
  if (terrain.usedMaterials().empty()) return {};
  return keysAmong(terrain, terrain.usedLayersAndMaterials()) | std::views::drop(terrain.usedLayers().size()) |
         std::ranges::to<std::vector>();
}

std::size_t layerNamed(const std::vector<LayerKey>& keys, const std::string& name) {
  const auto found = std::ranges::find(keys, name, &LayerKey::name);
  return found == keys.end() ? keys.size() - 1 : found - keys.begin();
}

bool LayerView::follow(Composite& composite, const std::vector<LayerKey>& keys, const VertexBuffer& vertices,
                       const RenderStyle& style, std::chrono::milliseconds limit) {
  if (vertices.isStale() || composite.grid() != vertices.grid() || composite.layerCount() != keys.size() ||
      composite.materialCount() != materials_.size())
    return false;
  Rect changed = vertices.changedSince(revision_);
  if (keys != keys_ || !follows(vertices)) {
    takeKeys(keys, vertices.grid());
    changed = Rect::of(vertices.grid().size);
  }
  revision_ = vertices.revision();
  const std::optional<Cut> cut = Cut::of(style.section, vertices.grid());
  const bool cutMoved = std::exchange(cut_, cut) != cut;
  if (strata_ && (cutMoved || !changed.empty())) strata_->follow(composite, vertices.relief(), changed, cut);
  if (cutMoved || (cut && cellsUnder(*cut, vertices.grid()).meets(changed))) sampleProfile(composite);
  return followMap(composite, style, changed, limit) || cutMoved || !changed.empty();
}

void LayerView::takeKeys(const std::vector<LayerKey>& keys, const Grid& grid) {
  keys_ = keys;
  std::vector<glm::vec4> colours;
  colours.reserve(keys.size());
  for (const LayerKey& key : keys) colours.emplace_back(key.colour, 1);
  palette_ = gl::makeBuffer(0, GL_STATIC_DRAW);
  gl::refill<glm::vec4>(palette_, colours);
  map_.reset();
  strata_.reset();
  if (keys.size() > 1) strata_ = std::make_unique<Strata>(grid, keys.size());
}

bool LayerView::followMap(Composite& composite, const RenderStyle& style, Rect changed,
                          std::chrono::milliseconds limit) {
  const Region mixed = composite.takeMaterialChanges();
  if (keys_.empty() || !LayerMap::shows(style.colouring) ||
      (style.colouring == Colouring::materials && materials_.empty())) {
    map_.reset();
    return false;
  }
  std::size_t layer = style.colouring == Colouring::layer ? 0 : layerNamed(keys_, style.mappedLayer);
  if (style.colouring == Colouring::materials) layer = keys_.size();
  if (style.colouring == Colouring::mask && std::ranges::contains(materials_, style.mappedLayer, &LayerKey::name))
    layer = keys_.size() + layerNamed(materials_, style.mappedLayer);
  if (!map_ || map_->colouring() != style.colouring || map_->layer() != layer) {
    map_.reset();  // The old map is freed first, so that two never take memory at once.
    map_ = std::make_unique<LayerMap>(composite.grid().size, style.colouring, layer, palette());
  }
  map_->invalidate(changed);
  for (const Rect cells : layer >= keys_.size() ? mixed : Region()) map_->invalidate(cells);
  if (!map_->isStale()) return false;
  map_->rebuild(composite, limit);
  return !map_->isStale();
}

void LayerView::sampleProfile(Composite& composite) {
  profile_.clear();
  cutStrata_.clear();
  if (!cut_) return;
  const Grid& grid = composite.grid();
  const double cells = (cut_->plotted.high - cut_->plotted.low) / std::min(grid.cellWidth, grid.cellHeight);
  std::vector<glm::dvec2> points(static_cast<std::size_t>(std::clamp(2 * cells, 512.0, 4096.0)) + 1);
  for (std::size_t i = 0; i < points.size(); ++i) {
    const double share = static_cast<double>(i) / static_cast<double>(points.size() - 1);
    points[i] = cut_->at(glm::mix(cut_->plotted.low, cut_->plotted.high, share));
  }
  profile_ = transectAt(composite, points);
  const auto movesSoil = [](const SharedLayer& layer) { return layer->movesSoil(); };
  const bool hasSediment = std::ranges::any_of(composite.graph().sharedLayers(), movesSoil);
  cutStrata_ = hasSediment ? transectAt(composite, points, ProfileOf::strata) : profile_;
}

}  // namespace heightstack
