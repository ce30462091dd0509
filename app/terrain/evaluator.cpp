#include "app/terrain/evaluator.hpp"

#include <algorithm>
#include <climits>
#include <ranges>
#include <utility>

#include "app/operators/grid_kernels.hpp"
#include "app/paint/paint_sampling.hpp"
#include "kernels/lists.hpp"

namespace heightstack {
namespace {

/// Returns whether each of a run's layers reads only the cell that it writes.
bool worksInPlace(const LayerTable& table, int first, int end) {
  return std::none_of(table.recipes().begin() + first, table.recipes().begin() + end,
                      [](const SharedRecipe& recipe) { return recipe->slopeMask.has_value(); });
}

/// A copy of paint stays valid in the tiles that an edit of it left alone.
void followPaint(std::list<MapCache>& caches, const StackedLayer& before, const StackedLayer& after, const Grid& grid) {
  const std::vector<const Painted*> old = before.paints();
  const std::vector<const Painted*> now = after.paints();
  for (std::size_t i = 0; i < std::min(old.size(), now.size()); ++i) {
    for (MapCache& cache : caches) {
      if (cache.painted() == nullptr || *cache.painted() != *old[i]) continue;
      for (const Rect rect : changesBetween(*old[i], *now[i], grid)) cache.invalidate(rect);
      *cache.painted() = *now[i];
    }
  }
}

}  // namespace

Evaluator::Evaluator(Backend& backend, const Grid& grid, Caching caching, std::vector<CellSize> rowCells)
    : graph_(backend, grid, std::move(rowCells)),
      variants_(backend, grid, graph_.rowCells()),
      pool_(backend),
      caching_(std::move(caching)) {
  if (caching_.keepsGround) heightCache_.emplace(backend, grid);
}

void Evaluator::replace(std::size_t first, std::size_t end, std::span<const SharedLayer> layers,
                        const std::shared_ptr<const Measurement>& measurement) {
  std::list<MapCache> kept;
  if (end == first + 1 && layers.size() == 1) kept = std::move(mapCaches_[first]);
  resizeWithin(mapCaches_, first, end, layers.size());
  for (std::size_t i = first; i < first + layers.size(); ++i) mapCaches_[i].clear();
  if (heightCache_) heightCache_->dropAbove(static_cast<int>(first));
  if (!kept.empty()) {
    const StackedLayer& before = graph_.layer(first);
    followPaint(kept, before, *layers[0], graph_.grid());
    if (before.filter != layers[0]->filter)
      kept.remove_if([](const MapCache& cache) { return std::holds_alternative<AnyFilter>(cache.maker()); });
  }
  graph_.replace(first, end, layers, measurement);
  if (kept.empty()) return;
  mapCaches_[first] = std::move(kept);
  dropUnusedMaps(first);
}

void Evaluator::dropUnusedMaps(std::size_t layer) {
  const std::vector<AnyOperator> operators = graph_.layer(layer).operators();
  mapCaches_[layer].remove_if([&](MapCache& cache) {
    // A filter's map may have been made with settings that were fitted to the ground.
    const bool isWanted =
        std::holds_alternative<AnyFilter>(cache.maker()) || std::ranges::contains(operators, cache.maker());
    return !isWanted ||
           (cache.painted() == nullptr && cache.map().cells != graph_.table().boundsOf(static_cast<int>(layer)));
  });
}

void Evaluator::setMeasurement(std::size_t layer, std::shared_ptr<const Measurement> measurement) {
  mapCaches_[layer].remove_if([&](MapCache& cache) { return cache.source() && cache.source() != measurement; });
  if (const auto* fitted = std::get_if<AnyFilter>(&measurement->result)) {
    mapCaches_[layer].remove_if([&](const MapCache& cache) {
      return std::holds_alternative<AnyFilter>(cache.maker()) && cache.maker() != AnyOperator(*fitted);
    });
  }
  if (heightCache_) heightCache_->dropAbove(static_cast<int>(layer));
  graph_.setMeasurement(layer, std::move(measurement));
  dropUnusedMaps(layer);
}

void Evaluator::invalidate(std::size_t layer, Rect ground) {
  for (MapCache& cache : mapCaches_[layer]) {
    if (cache.painted() == nullptr)
      cache.invalidate(withHalo(ground, haloOf(cache.maker(), graph_.grid()), graph_.grid().size));
  }
}

void Evaluator::invalidateSoil(std::size_t layer, Rect cells) {
  for (MapCache& cache : mapCaches_[layer]) {
    if (std::get_if<SoilMoved>(std::get_if<AnyAttribute>(&cache.maker())) != nullptr) cache.invalidate(cells);
  }
}

MapCache* Evaluator::cacheFor(const Pass& pass) {
  if (pass.kind != Pass::Kind::operation || graph_.domainOf(pass).empty()) return nullptr;
  const AnyOperator maker = graph_.operatorOf(pass);
  // The bounds of paint grow with each stroke, which must not cost its whole copy.
  const Rect cells = pass.painted() != nullptr ? Rect::of(graph_.grid().size) : graph_.domainOf(pass);
  const bool isUploaded =
      (graph_.storedMapOf(pass) != nullptr || pass.painted() != nullptr) && graph_.backend().device() == Device::cuda;
  if (!isUploaded && !visitOperator([]<class Operator>(const Operator& /*any*/) { return HasHalo<Operator>; }, maker))
    return nullptr;
  for (MapCache& cache : mapCaches_[pass.owner]) {
    if (cache.holds(maker, cells)) return &cache;
  }
  std::size_t wanted = cells.size().cells();
  if (wanted * sizeof(float) > caching_.mapBytes) return nullptr;
  for (const std::list<MapCache>& caches : mapCaches_) {
    for (const MapCache& cache : caches) wanted += cache.map().cells.size().cells();
  }
  // Passes ask from the top down, so those that hide the most work come first.
  if (wanted * sizeof(float) > caching_.mapBytes) return nullptr;
  try {
    MapCache& cache = mapCaches_[pass.owner].emplace_back(maker, cells, graph_.backend());
    if (isUploaded && pass.painted() == nullptr) cache.source() = graph_.measurementOf(pass.owner);
    return &cache;
  } catch (const OutOfMemory&) {
    caching_.mapBytes = (wanted - cells.size().cells()) * sizeof(float);
    return nullptr;
  }
}

// NOLINTBEGIN(misc-no-recursion): the kept ground is built by a request that does not use it
Field<float> Evaluator::keptGround(Rect cells) {
  if (!heightCache_) return {};
  return heightCache_->beneath(focus_, cells, [&](int start, int level, Rect part, Field<float> heights) {
    const int pass = graph_.passOf(level - 1);
    if (start > graph_.passes()[pass].first && worksInPlace(graph_.table(), start, level)) {
      const Pass rest{.first = start, .end = level};
      TerrainJob job = graph_.jobFor(rest, part);
      job.beneath = heights.readOnly();
      job.heights = heights;
      return graph_.tableOf(rest).run(job);
    }
    evaluate({.pass = pass, .end = level, .cells = part, .outputs = {.heights = heights}, .usesFocus = false});
  });
}

bool Evaluator::fillSomeGround() {
  const Rect missing = heightCache_ ? heightCache_->nextMissing(focus_) : Rect{};
  keptGround(missing);
  return !missing.empty();
}

void Evaluator::consultCaches(Step& step, bool usesFocus, int margin) {
  Pass& pass = step.pass;
  step.cache = cacheFor(pass);
  if (step.cache != nullptr) {
    step.cells = step.cache->missingIn(step.cells);
    // Cells are asked for in blocks. Working ahead keeps a wide halo from being most of the work of each.
    const Size halo = haloOf(step.cache->maker(), graph_.grid());
    step.cells = step.cache->missingIn(withHalo(step.cells, {2 * halo.width, 2 * halo.height}, graph_.grid().size));
  }
  if (pass.kind != Pass::Kind::layers || !usesFocus || focus() <= pass.first || focus() > pass.end) return;
  pass = {.owner = focus(), .first = focus(), .end = pass.end};
  const Rect cells = withHalo(step.cells, {margin, margin}, graph_.grid().size);
  const Rect ground = graph_.inputsOf(pass, cells)[0].cells;
  step.keptGround = {keptGround(ground), ground};
}

std::vector<Evaluator::Step> Evaluator::stepsFor(const Request& request) {
  std::vector<Step> steps(request.pass + 1);
  steps.back().cells = request.cells;
  for (const auto& [pass, cells] : request.kept) {
    steps[pass].cells = steps[pass].cells.joinedWith(cells);
    steps[pass].lastReader = INT_MAX;
  }
  for (int p = request.pass; p >= 0; --p) {
    Step& step = steps[p];
    step.pass = graph_.passes()[p];
    const bool hasLayers = step.pass.kind == Pass::Kind::layers;
    if (hasLayers && p == request.pass) step.pass.end = request.end;
    if (hasLayers && request.visit != nullptr)
      step.cells = step.cells.joinedWith(request.cells.within(graph_.boundsOf(step.pass)));
    step.cells = step.cells.within(graph_.domainOf(step.pass));
    if (step.cells.empty()) continue;
    // Normals look one cell further.
    const int margin = p == request.pass && request.outputs.vertices.data != nullptr ? 1 : 0;
    consultCaches(step, request.usesFocus, margin);
    for (const auto& [input, rect] :
         graph_.inputsOf(step.pass, withHalo(step.cells, {margin, margin}, graph_.grid().size))) {
      if (input == noPass || rect.empty()) continue;
      steps[input].cells = steps[input].cells.joinedWith(rect);
      steps[input].lastReader = std::max(steps[input].lastReader, p);
    }
  }
  return steps;
}

Map Evaluator::evaluate(const Request& request) { return std::move(runSteps(request).back().result); }

std::vector<Evaluator::Step> Evaluator::runSteps(const Request& request) {
  std::vector<Step> steps = stepsFor(request);
  for (int p = 0; p <= request.pass; ++p) {
    Step& step = steps[p];
    if (step.cache != nullptr) step.result = {step.cache->map().field, graph_.domainOf(step.pass)};
    if (step.cells.empty()) continue;
    const auto inputOf = [&](int input) { return input == noPass ? Map() : steps[input].result; };
    Map ground = step.keptGround.cells.empty() ? inputOf(step.pass.beneath) : step.keptGround;
    const Map values = inputOf(step.pass.values);
    const Map weights = inputOf(step.pass.weights);
    // The last reader takes a map, and may then overwrite it.
    for (const int input : {step.pass.beneath, step.pass.values, step.pass.weights}) {
      if (input != noPass && steps[input].lastReader == p) steps[input].result = {};
    }
    TerrainJob job = p == request.pass ? request.outputs : TerrainJob{};
    job.values = values.view();
    job.weights = weights.view();
    step.result = run(step, job, std::move(ground), request);
    if (step.lastReader == noPass && p < request.pass) step.result = {};
  }
  return steps;
}
// NOLINTEND(misc-no-recursion)

Map Evaluator::run(const Step& step, TerrainJob job, Map ground, const Request& request) {
  if (step.pass.kind == Pass::Kind::operation) return runOperation(step, job, std::move(ground));
  if (step.pass.kind == Pass::Kind::layers && request.visit != nullptr)
    return runEachLayer(step, job, std::move(ground), request);
  if (step.pass.kind == Pass::Kind::layers && request.outputs.topLayers.data != nullptr &&
      graph_.layer(step.pass.owner).nesting == 0) {
    job.topLayers = request.outputs.topLayers;
    job.topLayerCells = request.cells;
  }
  return runLayers(step, job, std::move(ground));
}

void Evaluator::copy(Field<const float> source, const MapTarget& target) {
  graph_.backend().buildTerrain(
      {.grid = graph_.grid(), .rect = target.cells, .scope = Scope::sums, .beneath = source, .heights = target.field});
}

Map Evaluator::runOperation(const Step& step, const TerrainJob& maps, Map ground) {
  const SpillableRaster* stored = graph_.storedMapOf(step.pass);
  const Painted* painted = step.pass.painted();
  Map result = step.result;
  if (stored != nullptr || painted != nullptr) {
    Map uploaded = stored != nullptr ? upload(*stored, step.cells, pool_) : paintOn(*painted, step.cells);
    if (step.cache == nullptr) return uploaded;
    copy(uploaded.field.readOnly(), {result.field, step.cells});
  } else {
    if (step.pass.beneath == noPass) {
      ground = pool_.take(graph_.inputsOf(step.pass, step.cells)[0].cells);
      copy({}, ground.target());
    }
    if (step.cache == nullptr) result = pool_.take(step.cells);
    operate(
        step.pass,
        {.ground = ground.view(), .target = {result.field, step.cells}, .after = maps.values, .weights = maps.weights});
    cellsOperatedOn_ += step.cells.size().cells();
  }
  if (step.cache != nullptr) step.cache->markValid(step.cells);
  return result;
}

Map Evaluator::paintOn(const Painted& painted, Rect cells) {
  Map map = pool_.take(cells);
  const Field<float> field = map.field;
  forEachBand(cells, roundUp(4 * rowsPerBand(field.pitch * sizeof(float)), PaintTiles::side), [&](Rect band) {
    const std::span floats(field.at(band.left, band.top), field.at(band.right, band.bottom - 1));
    graph_.backend().write(std::as_writable_bytes(floats), [&](std::byte* host) {
      samplePaint(painted, graph_.grid(), {{reinterpret_cast<float*>(host), field.pitch, band.left, band.top}, band});
    });
  });
  return map;
}

void Evaluator::operate(const Pass& pass, OperatorJob job) {
  Map refill;
  if (pass.attribute && std::holds_alternative<SoilMoved>(*pass.attribute)) {
    const Measurement* measured = graph_.measurementOf(pass.first).get();
    const WholeMaps* maps = measured != nullptr ? std::get_if<WholeMaps>(&measured->result) : nullptr;
    if (maps != nullptr && !maps->refill.cells().empty()) refill = upload(maps->refill, job.target.cells, pool_);
  }
  job.grid = graph_.grid();
  job.rowScales = graph_.table().job(0, 0).rowScales;
  job.refill = refill.view();
  runOperator(graph_.operatorOf(pass), job, pool_);
}

/// `job` has the maps that the pass reads, and any outputs.
Map Evaluator::runLayers(const Step& step, TerrainJob job, Map ground) {
  const Pass& pass = step.pass;
  LayerTable& table = graph_.tableOf(pass);
  const TerrainJob run = graph_.jobFor(pass, step.cells);
  job.rect = step.cells;
  job.layers = run.layers;
  job.layerCount = run.layerCount;
  job.beneath = ground.field.readOnly();
  Map result;
  if (job.heights.data == nullptr && job.vertices.data == nullptr) {
    if (pass.first == pass.end) return ground;
    const bool isInPlace = ground.isUnshared() && worksInPlace(table, pass.first, pass.end);
    result = isInPlace ? std::move(ground) : pool_.take(step.cells);
    result.cells = step.cells;
    job.heights = result.field;
    if (isInPlace) job.rect = step.cells.within(graph_.boundsOf(pass));
  }
  job.grid = graph_.grid();
  if (!job.rect.empty()) table.run(job);
  return result;
}

Map Evaluator::runEachLayer(const Step& step, const TerrainJob& maps, Map ground, const Request& request) {
  // Each slope mask needs the layers beneath it one cell further.
  std::vector<Rect> needed;
  Rect around = step.cells;
  for (int layer = step.pass.end; layer-- > step.pass.first;) {
    needed.push_back(around);
    around = graph_.inputsOf({.first = layer, .end = layer + 1}, around)[0].cells;
  }
  for (int layer = step.pass.first; layer < step.pass.end; ++layer, needed.pop_back()) {
    const Pass one{.first = layer, .end = layer + 1};
    TerrainJob job = graph_.jobFor(one, needed.back().within(graph_.boundsOf(layer)));
    if (job.rect.empty()) continue;
    const Rect shown = job.rect.within(request.cells);
    const Map after = pool_.take(job.rect);
    const Map cover = request.wantsCovers ? pool_.take(shown) : Map();
    copy({}, cover.target());
    job.values = maps.values;
    job.weights = maps.weights;
    job.beneath = ground.field.readOnly();
    job.heights = after.field;
    job.topLayers = cover.field;
    job.topLayerCells = cover.cells;
    job.marksWeights = true;
    graph_.tableOf(one).run(job);
    if (!shown.empty())
      (*request.visit)(
          {static_cast<std::size_t>(layer), shown, job.beneath, after.field.readOnly(), cover.field.readOnly()});
    if (after.cells == needed.back()) {
      ground = after;
      continue;
    }
    if (!ground.isUnshared()) {
      const Map own = pool_.take(needed.back());
      copy(ground.field.readOnly(), own.target());
      ground = own;
    }
    copy(after.field.readOnly(), {ground.field, after.cells});
  }
  return ground;
}

Map Evaluator::mapOf(int pass, Rect cells) {
  return pass == noPass ? Map() : evaluate({pass, graph_.passes()[pass].end, cells});
}

Map Evaluator::heightsAfter(std::size_t count, Rect cells) {
  return count == 0 ? Map() : evaluate({graph_.passOf(count - 1), static_cast<int>(count), cells});
}

std::size_t Evaluator::missingMapCells() {
  std::size_t cells = 0;
  for (const Pass& pass : std::views::reverse(graph_.passes())) {
    if (const MapCache* cache = cacheFor(pass)) cells += cache->missingCells();
  }
  return cells;
}

void Evaluator::fillMaps(Progress& progress) {
  for (std::size_t p = 0; p < graph_.passes().size(); ++p) {
    const MapCache* cache = cacheFor(graph_.passes()[p]);
    if (cache == nullptr) continue;
    const Rect cells = cache->map().cells;
    forEachBand(cells, 16 * rowsPerBand(cells.size().width * sizeof(float)), [&](Rect band) {
      progress.advance(0);
      mapOf(static_cast<int>(p), band);
    });
  }
}

void Evaluator::build(const TerrainJob& outputs, std::size_t count) {
  if (count == 0) {
    return graph_.backend().buildTerrain({.grid = graph_.grid(),
                                          .rect = outputs.rect,
                                          .scope = Scope::sums,
                                          .heights = outputs.heights,
                                          .vertices = outputs.vertices});
  }
  evaluate({.pass = graph_.passOf(count - 1),
            .end = static_cast<int>(count),
            .cells = outputs.rect,
            .outputs = outputs,
            .usesFocus = outputs.topLayers.data == nullptr});
}

void Evaluator::buildVariant(std::size_t layer, const LayerRecipe& recipe, const MapTarget& target) {
  variants_.assign({LayerRecipe{}, recipe});
  TerrainJob job = variants_.job(1, 2);
  job.rect = target.cells;
  const Pass& pass = graph_.passes()[graph_.passOf(layer)];
  const Map ground = heightsAfter(graph_.groundOf(layer), variants_.groundFor(job));
  const Map values = mapOf(recipe.readsValues ? pass.values : noPass, job.rect);
  const Map weights = mapOf(recipe.readsWeights ? graph_.weightsPassOf(layer) : noPass, job.rect);
  job.beneath = ground.field.readOnly();
  job.values = values.view();
  job.weights = weights.view();
  job.heights = target.field;
  variants_.run(job);
}

void Evaluator::buildSoilMoved(std::size_t layer, SoilMoved soil, const MapTarget& target) {
  const Map before = heightsAfter(graph_.groundOf(layer), target.cells);
  const Map after = heightsAfter(layer + 1, target.cells);
  const Map weights = pool_.take(target.cells.within(graph_.table().boundsOf(static_cast<int>(layer))));
  if (!weights.cells.empty()) buildVariant(layer, graph_.weightOf(layer), weights.target());
  operate({.first = static_cast<int>(layer), .attribute = soil},
          {.ground = before.view(), .target = target, .after = after.view(), .weights = weights.view()});
}

void Evaluator::buildMaterials(MixMaterials job, Field<float> heights, std::optional<int> only) {
  std::vector<TableSource> sources = graph_.materialTables();
  if (only) std::erase_if(sources, [&](const TableSource& source) { return source.material != *only; });
  const int ground = graph_.passOf(graph_.groundCount() - 1);
  std::vector<PassInput> kept{{ground, withHalo(job.cells, {1, 1}, graph_.grid().size)}};
  for (const TableSource& source : sources) {
    for (const TableSource::Map& map : source.maps) kept.push_back({map.pass, job.cells});
  }
  const int last = std::ranges::max(kept, {}, &PassInput::pass).pass;
  const std::vector<Step> steps = runSteps({.pass = last, .end = graph_.passes()[last].end, .kept = kept});

  std::vector<MaterialTable> tables;
  std::vector<MaterialMap> maps;
  for (const TableSource& source : sources) {
    MaterialTable::Role& role = tables.emplace_back(source.table).role;
    role.firstMap = static_cast<int>(maps.size());
    role.mapCount = static_cast<int>(source.maps.size());
    if (job.weights[0].data == nullptr) role.word = -1;
    for (const auto& [pass, interval] : source.maps) maps.push_back({steps[pass].result.view(), interval});
    job.readsSlope = job.readsSlope || source.table.selection.slopes.perFalloff != 0;
  }
  const auto uploadedTables = pool_.upload<MaterialTable>(tables);
  const auto uploadedMaps = pool_.upload<MaterialMap>(maps);
  job.tables = uploadedTables.data;
  job.tableCount = uploadedTables.count;
  job.maps = uploadedMaps.data;
  job.ground = steps[ground].result.view();
  job.scale = SlopeScale::of({graph_.grid().cellWidth, graph_.grid().cellHeight});
  job.rowScales = graph_.table().job(0, 0).rowScales;
  launch(pool_, job.cells, job);
  if (heights.data != nullptr) copy(job.ground.field, {heights, job.cells});
}

void Evaluator::sample(std::size_t layer, CellSampler& sampler, Rect area) {
  sampler.read(area, pool_, [&](Rect cells) {
    return graph_.layer(layer).scatter ? mapOf(graph_.masksPassOf(layer), cells)
                                       : heightsAfter(graph_.groundOf(layer), cells);
  });
}

void Evaluator::forEachLayer(Rect cells, bool wantsCovers, const Visitor& visit) {
  if (graph_.groundCount() == 0) return;
  evaluate({.pass = graph_.passOf(graph_.groundCount() - 1),
            .end = static_cast<int>(graph_.groundCount()),
            .cells = cells,
            .visit = &visit,
            .wantsCovers = wantsCovers,
            .usesFocus = false});
}

}  // namespace heightstack
