#include "app/terrain/pass_graph.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "kernels/layer_describer.hpp"
#include "kernels/lists.hpp"

namespace heightstack {

/// Goes up the layers once. A run of layers stays one pass until one of them needs a map, or its ground is needed.
class PassGraph::Compiler {
 public:
  explicit Compiler(PassGraph& graph) : graph_(graph), passes_(graph.passes_), places_(graph.places_) {}

  /// Returns the recipes of the mask table.
  std::vector<SharedRecipe> run() {
    const auto layers = graph_.layers();
    passes_.clear();
    places_.assign(layers.size(), {});
    for (std::size_t i = 0; i < layers.size(); ++i) {
      for (const std::size_t named : layers[i].namedLayers(i)) weightPasses_.emplace(named, noPass);
    }
    std::array<std::size_t, maxDepth + 2> firstAt{};
    for (std::size_t i = 0; i < graph_.groundCount_; ++i) {
      const StackedLayer& layer = layers[i];
      const int before = i > 0 ? layers[i - 1].nesting : 0;
      for (int level = before + 1; level <= layer.nesting; ++level) firstAt[level] = i;
      const std::size_t first = layer.isGroup ? firstAt[layer.nesting + 1] : i;
      places_[i] = {noPass, layer.recipe.isBase ? 0 : first, boundsOf(i, first)};
      const bool needsMaps = layer.recipe.readsValues || layer.recipe.readsWeights;
      // A mask may read the heights just after an erosion.
      const bool followsErosion = i > 0 && layers[i - 1].movesSoil();
      if (i == 0 || needsMaps || layer.recipe.isBase || layer.nesting != before || followsErosion ||
          weightPasses_.contains(i))
        startRun(i);
      places_[i].pass = static_cast<int>(passes_.size()) - 1;
      ++passes_.back().end;
    }
    graph_.materialTables_.clear();
    for (std::size_t i = graph_.groundCount_; i < layers.size(); ++i) addMaterial(i);
    return std::move(maskRecipes_);
  }

 private:
  /// A group that only weighs its layers changes no more than they do.
  Rect boundsOf(std::size_t layer, std::size_t first) const {
    const LayerRecipe& recipe = graph_.layers_[layer]->recipe;
    const Rect own = graph_.table_.boundsOf(static_cast<int>(layer));
    if (first == layer || recipe.scale != 1 || recipe.offset != 0) return own;
    Rect inner;
    for (std::size_t i = first; i < layer; ++i) inner = inner.joinedWith(places_[i].bounds);
    return inner.within(own);
  }

  int add(const Pass& pass) {
    passes_.push_back(pass);
    return static_cast<int>(passes_.size()) - 1;
  }

  int addMask(int owner, LayerRecipe recipe, int beneath, int values, int weights) {
    recipe.readsValues = values != noPass;
    recipe.readsWeights = weights != noPass;
    const int first = addRecipe(std::move(recipe));
    return add({Pass::Kind::mask, owner, first, first + 1, beneath, values, weights});
  }

  int addRecipe(LayerRecipe recipe) {
    // The first layer of a table would be a base.
    if (maskRecipes_.empty()) maskRecipes_.push_back(std::make_shared<const LayerRecipe>());
    maskRecipes_.push_back(std::make_shared<const LayerRecipe>(std::move(recipe)));
    return static_cast<int>(maskRecipes_.size()) - 1;
  }

  /// Applies the copies of a scatter to the ground, or else adds up their weights.
  int addCopies(int owner, int ground, bool givesWeights) {
    ScatterSpec scatter = *graph_.layers_[owner]->scatter;
    if (givesWeights) {
      scatter.settings.scalesHeights = false;
      scatter.largest.scale = 0;
      scatter.largest.offset = 1;
      scatter.largest.blend = Blend::replace;
    }
    // A layer that changes nothing makes sure that the pass writes a map.
    const int first = addRecipe({.limits = Box{}});
    int last = first;
    if (const std::shared_ptr<const Measurement>& measured = graph_.measurements_[owner]) {
      for (const ScatteredCopy& copy : measured->copies) last = addRecipe(recipeOf(scatter, copy, last - first));
    }
    return add({Pass::Kind::mask, owner, first, last + 1, givesWeights ? noPass : ground});
  }

  int addAttribute(int owner, int ground, const AttributePart& part) {
    Pass pass{.kind = Pass::Kind::operation, .owner = owner, .beneath = ground, .attribute = part.attribute};
    if (!std::holds_alternative<SoilMoved>(part.attribute)) return add(pass);
    if (part.distance == 0) return noPass;
    pass.first = owner - static_cast<int>(part.distance);
    pass.values = places_[pass.first].pass;
    pass.beneath = passes_[pass.values].beneath;
    pass.weights = weightPasses_.at(pass.first);
    return add(pass);
  }

  /// Multiplies the weights so far, if there are any, by one more part.
  int addPart(int owner, int ground, const MaskPart& part, int product) {
    if (const auto* noise = std::get_if<Noise>(&part))
      return addMask(owner, {.noise = *noise}, noPass, noPass, product);
    if (const auto* outline = std::get_if<OutlinePart>(&part))
      return addMask(owner, {.shape = *outline, .givesWeight = true}, noPass, noPass, product);
    if (const auto* painted = std::get_if<Painted>(&part)) {
      const int weight = add({.kind = Pass::Kind::operation, .owner = owner, .attribute = *painted});
      return product == noPass ? weight : addMask(owner, {}, noPass, product, weight);
    }
    if (const auto* selecting = std::get_if<AttributePart>(&part)) {
      const int attribute = addAttribute(owner, ground, *selecting);
      return addMask(owner, {.heightMask = selecting->interval, .falloff = selecting->falloff, .givesWeight = true},
                     attribute, noPass, product);
    }
    const std::size_t distance = std::get<LayerPart>(part).distance;
    if (distance == 0) return addMask(owner, {}, noPass, noPass, noPass);
    const int weight = weightPasses_.at(owner - distance);
    return product == noPass ? weight : addMask(owner, {}, noPass, product, weight);
  }

  int addMasks(int owner, int ground) {
    int greatest = noPass;
    for (const MaskTable& table : graph_.layers_[owner]->masks) {
      int product = noPass;
      for (const MaskPart& part : table.parts) product = addPart(owner, ground, part, product);
      if (const std::optional<LayerRecipe>& own = table.recipe) product = addMask(owner, *own, ground, noPass, product);
      greatest = greatest == noPass ? product : addMask(owner, {.blend = Blend::max}, greatest, product, noPass);
    }
    return greatest;
  }

  /// Intervals cost no pass of their own, since one step mixes all materials.
  TableSource addMaterialTable(int owner, int ground, const MaskTable& table) {
    TableSource source;
    for (const MaskPart& part : table.parts) {
      const auto* selecting = std::get_if<AttributePart>(&part);
      if (const int attribute = selecting != nullptr ? addAttribute(owner, ground, *selecting) : noPass;
          attribute != noPass) {
        source.maps.push_back({attribute, intervalOf(selecting->interval, selecting->falloff)});
      } else {
        source.maps.push_back({addPart(owner, ground, part, noPass)});
      }
    }
    const LayerRecipe own = table.recipe.value_or(LayerRecipe{});
    if (own.mask)
      source.maps.push_back({addMask(owner, {.mask = own.mask, .givesWeight = true}, noPass, noPass, noPass)});
    MaterialTable::Selection& selection = source.table.selection;
    selection = {intervalOf(own.heightMask, own.falloff), intervalOf(own.slopeMask, own.falloff), 1, own.invertsMasks};
    if (own.invertsMasks) return source;
    narrowReach(source.table.reach.heights, selection.heights);
    narrowReach(source.table.reach.slopes, selection.slopes);
    return source;
  }

  /// The ends lie just beyond the fade, whatever the rounding.
  static void narrowReach(float (&ends)[2], const Interval& interval) {
    if (interval.perFalloff == 0) return;
    const float fade = 1.001f / interval.perFalloff;
    ends[0] = std::nextafter(interval.low - fade, ends[0]);
    ends[1] = std::nextafter(interval.high + fade, ends[1]);
  }

  void addMaterial(std::size_t index) {
    const StackedLayer& layer = graph_.layer(index);
    const std::size_t count = graph_.groundCount_;
    std::vector<TableSource> tables;
    // The first material covers everything.
    for (const MaskTable& table : std::span(layer.masks).first(index > count ? layer.masks.size() : 0))
      tables.push_back(addMaterialTable(static_cast<int>(index), places_[count - 1].pass, table));
    if (tables.empty()) tables.emplace_back();
    const auto material = static_cast<int>(index - count);
    for (TableSource& source : tables) {
      source.material = material;
      if (material > 0) source.table.selection.opacity = static_cast<float>(layer.recipe.opacity);
    }
    MaterialTable& last = tables.back().table;
    last.role.byteFactor = 1U << 8 * (material % bytesPerWord);
    if (material % bytesPerWord == 0) last.role.word = material / bytesPerWord;
    std::ranges::transform(layer.material.value_or(Colour{}).rgb, last.squaredColour,
                           [](float value) { return value * value / 255; });
    graph_.materialTables_.insert_range(graph_.materialTables_.begin(), tables);
    places_[index] = {static_cast<int>(passes_.size()) - 1, count, Rect::of(graph_.grid().size)};
  }

  void startRun(std::size_t index) {
    const StackedLayer& layer = *graph_.layers_[index];
    const int owner = static_cast<int>(index);
    const int ground = places_[index].ground > 0 ? places_[places_[index].ground - 1].pass : noPass;
    int values = layer.isGroup ? places_[index - 1].pass : noPass;
    if (layer.filter) values = add({.kind = Pass::Kind::operation, .owner = owner, .beneath = ground});
    if (layer.paint) values = add({.kind = Pass::Kind::operation, .owner = owner, .attribute = *layer.paint});
    if (layer.scatter) values = addCopies(owner, ground, false);
    Place& place = places_[index];
    place.masks = addMasks(owner, ground);
    place.weights = layer.scatter ? addCopies(owner, ground, true) : place.masks;
    if (const auto named = weightPasses_.find(index); named != weightPasses_.end()) {
      const LayerRecipe weight = graph_.weightOf(index);
      const bool readsGround = weight.heightMask || weight.slopeMask;
      named->second =
          addMask(owner, weight, readsGround ? ground : noPass, weight.readsValues ? values : noPass, place.weights);
      place.isNamed = true;
    }
    add({Pass::Kind::layers, owner, owner, owner, ground, values, layer.scatter ? noPass : place.masks});
  }

  PassGraph& graph_;
  std::vector<Pass>& passes_;
  std::vector<Place>& places_;
  std::vector<SharedRecipe> maskRecipes_;
  std::map<std::size_t, int> weightPasses_;  ///< The weight pass of each layer that a mask names.
};

PassGraph::PassGraph(Backend& backend, const Grid& grid, std::vector<CellSize> rowCells)
    : rowCells_(std::move(rowCells)), table_(backend, grid, rowCells_), maskTable_(backend, grid, rowCells_) {}

SharedRecipe PassGraph::measuredRecipe(std::size_t layer) const {
  const Measurement* measured = measurements_[layer].get();
  if (measured == nullptr || (!measured->alignment.shift && !measured->shape)) return layers_[layer].recipe();
  LayerRecipe recipe = layers_[layer]->recipe;
  recipe.offset += measured->alignment.shift.value_or(0);
  if (measured->shape) {
    recipe.shape = measured->shape->recipe;
    recipe.limits = measured->shape->bounds.intersection(recipe.limits.value_or(measured->shape->bounds));
  }
  return std::make_shared<const LayerRecipe>(std::move(recipe));
}

LayerRecipe PassGraph::weightOf(std::size_t layer) const {
  LayerRecipe weight = layers_[layer]->weight();
  weight.shape = table_.recipes()[layer]->shape;
  return weight;
}

void PassGraph::replace(std::size_t first, std::size_t end, std::span<const SharedLayer> layers,
                        const std::shared_ptr<const Measurement>& kept) {
  resizeWithin(layers_, first, end, layers.size());
  resizeWithin(measurements_, first, end, layers.size());
  std::vector<SharedRecipe> recipes;
  recipes.reserve(layers.size());
  for (std::size_t i = first; i < first + layers.size(); ++i) {
    layers_[i] = layers[i - first];
    measurements_[i] = kept ? kept : layers_[i]->measured;
    recipes.push_back(measuredRecipe(i));
  }
  table_.replace(static_cast<int>(first), static_cast<int>(end), recipes);
  compile();
}

void PassGraph::compile() {
  groundCount_ = groundCountOf(layers_);
  const std::vector<SharedRecipe> masks = Compiler(*this).run();
  const auto isSame = [](const SharedRecipe& a, const SharedRecipe& b) { return *a == *b; };
  if (const Difference changed = differenceOf(maskTable_.recipes(), masks, isSame); !changed.empty()) {
    maskTable_.replace(static_cast<int>(changed.first), static_cast<int>(changed.oldEnd),
                       std::span(masks).subspan(changed.first, changed.newEnd - changed.first));
  }
}

void PassGraph::setMeasurement(std::size_t layer, std::shared_ptr<const Measurement> measurement) {
  measurements_[layer] = std::move(measurement);
  table_.replace(static_cast<int>(layer), static_cast<int>(layer) + 1, std::array{measuredRecipe(layer)});
  const StackedLayer& stacked = *layers_[layer];
  if (stacked.shape) places_[layer].bounds = table_.boundsOf(static_cast<int>(layer));
  // A shape bears on the bounds of its groups, and on the masks that name it.
  if (stacked.scatter || (stacked.shape && (stacked.nesting > 0 || places_[layer].isNamed))) compile();
}

Size PassGraph::haloOf(std::size_t layer) const {
  const StackedLayer& stacked = *layers_[layer];
  const auto hasSlope = [](const MaskTable& table) { return table.recipe && table.recipe->slopeMask; };
  const int slope = stacked.recipe.slopeMask || std::ranges::any_of(stacked.masks, hasSlope) ? 1 : 0;
  Size halo{slope, slope};
  for (const AnyOperator& each : stacked.operators()) {
    const Size own = heightstack::haloOf(each, grid());
    halo = {std::max(halo.width, own.width), std::max(halo.height, own.height)};
  }
  return halo;
}

Rect PassGraph::domainOf(const Pass& pass) const {
  return pass.kind == Pass::Kind::layers ? Rect::of(grid().size) : table_.boundsOf(pass.owner);
}

Rect PassGraph::boundsOf(const Pass& pass) const {
  if (pass.kind != Pass::Kind::layers) return domainOf(pass);
  Rect bounds;
  for (int layer = pass.first; layer < pass.end; ++layer) bounds = bounds.joinedWith(places_[layer].bounds);
  return bounds;
}

TerrainJob PassGraph::jobFor(const Pass& pass, Rect cells) const {
  TerrainJob job = tableOf(pass).job(pass.first, pass.end);
  job.rect = cells;
  return job;
}

AnyOperator PassGraph::operatorOf(const Pass& pass) const {
  if (pass.attribute) return *pass.attribute;
  const Measurement* measured = measurements_[pass.owner].get();
  const AnyFilter* fitted = measured != nullptr ? std::get_if<AnyFilter>(&measured->result) : nullptr;
  return fitted != nullptr ? *fitted : layers_[pass.owner]->filter.value_or(AnyFilter());
}

const SpillableRaster* PassGraph::storedMapOf(const Pass& pass) const {
  const Measurement* measured = pass.kind == Pass::Kind::operation ? measurements_[pass.owner].get() : nullptr;
  if (measured == nullptr) return nullptr;
  if (pass.attribute) return measured->mapOf(*pass.attribute);
  const WholeMaps* maps = std::get_if<WholeMaps>(&measured->result);
  return maps != nullptr ? &maps->heights : nullptr;
}

std::array<PassInput, 3> PassGraph::inputsOf(const Pass& pass, Rect cells) const {
  if (cells.empty() || storedMapOf(pass) != nullptr || pass.painted() != nullptr) return {};
  if (pass.kind == Pass::Kind::operation) {
    const Rect around = withHalo(cells, heightstack::haloOf(operatorOf(pass), grid()), grid().size);
    return {{{pass.beneath, around}, {pass.values, cells}, {pass.weights, cells}}};
  }
  const Rect ground = tableOf(pass).groundFor(jobFor(pass, cells));
  const Rect own =
      pass.kind == Pass::Kind::layers && pass.first < pass.end ? ground.within(places_[pass.first].bounds) : ground;
  return {{{pass.beneath, ground}, {pass.values, own}, {pass.weights, own}}};
}

std::vector<Rect> PassGraph::needsOf(Rect cells, std::size_t count) const {
  if (count > groundCount_) cells = withHalo(cells, {1, 1}, grid().size);
  std::vector<Rect> needs(count > 0 ? passOf(count - 1) + 1 : 0);
  for (std::size_t p = needs.size(); p-- > 0;) {
    Pass pass = passes_[p];
    if (pass.kind == Pass::Kind::layers) pass.end = std::min(pass.end, static_cast<int>(count));
    needs[p] = needs[p].joinedWith(cells).within(domainOf(pass));
    if (needs[p].empty()) needs[p] = {};
    for (const auto& [input, rect] : inputsOf(pass, needs[p])) {
      if (input != noPass && !rect.empty()) needs[input] = needs[input].joinedWith(rect);
    }
  }
  return needs;
}

void PassGraph::forEachPlaneRead(Rect cells, std::size_t count,
                                 const std::function<void(const PlaneRef&, Rect, Rect)>& use) const {
  const std::vector<Rect> needs = needsOf(cells, count);
  for (std::size_t p = 0; p < needs.size(); ++p) {
    Pass pass = passes_[p];
    if (pass.kind == Pass::Kind::operation || needs[p].empty()) continue;
    if (pass.kind == Pass::Kind::layers) pass.end = std::min(pass.end, static_cast<int>(count));
    tableOf(pass).forEachPlaneRead(jobFor(pass, needs[p]), use);
  }
  // Until a scatter has been measured, any part of its stamp may lie anywhere.
  for (const SharedLayer& layer : std::span(layers_).first(count)) {
    if (!layer->scatter) continue;
    for (const std::optional<PlaneUse>& part : {layer->scatter->largest.heights, layer->scatter->largest.rim}) {
      if (part) use(part->plane, Rect::of(part->plane.shape().size), Rect::of(part->plane.shape().size));
    }
  }
}

std::size_t PassGraph::workingBytes(Rect cells) const {
  if (passes_.size() < 2 && materialTables_.empty()) return 0;
  std::size_t largest = 0;
  for (const Rect need : needsOf(cells, layers_.size())) largest = std::max(largest, need.size().cells());
  // One map is needed for each open group and each layer that a mask names, besides those for the steps of one
  // operator.
  std::size_t maps = 6 + std::ranges::max(layers_, {}, &StackedLayer::nesting)->nesting;
  for (std::size_t p = 0; p + 1 < passes_.size(); ++p)
    maps += passes_[p].kind == Pass::Kind::mask && std::cmp_not_equal(passes_[p + 1].weights, p) &&
                    passes_[p + 1].kind == Pass::Kind::layers
                ? 1
                : 0;
  // The maps of all materials are read at once.
  for (const TableSource& source : materialTables_) maps += source.maps.size();
  return maps * largest * sizeof(float);
}

int PassGraph::haloRows() const {
  std::int64_t rows = 0;
  for (const Pass& pass : passes_) {
    if (pass.kind == Pass::Kind::layers) rows += haloOf(pass.first).height;
  }
  int ofMaterials = 0;
  for (std::size_t i = groundCount_; i < layers_.size(); ++i) ofMaterials = std::max(ofMaterials, haloOf(i).height);
  return static_cast<int>(std::min<std::int64_t>(rows + ofMaterials, grid().size.height));
}

}  // namespace heightstack
