#include "app/terrain/sources.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "app/gis/ground.hpp"
#include "app/gis/reproject.hpp"
#include "app/io/folders.hpp"
#include "app/io/sidecar.hpp"
#include "app/support/errors.hpp"
#include "app/support/in_order.hpp"
#include "app/terrain/plan.hpp"

namespace heightstack {
namespace {

namespace fs = std::filesystem;

/// Returns a source's files, and those beside them that say what they mean.
std::vector<WatchedFile> filesSeenOf(const RasterSource& source) {
  std::vector<fs::path> files;
  try {
    files = filesBehind(source);
  } catch (const FileError&) {
    files = {source.path};  // Reading it will say what is wrong.
  }
  std::vector<WatchedFile> seen;
  for (const fs::path& file : files) {
    seen.push_back(WatchedFile::now(file));
    const auto with = [&](const char* extension) { return fs::path(file).replace_extension(extension); };
    std::vector besides{sidecarPathOf(file), gdalNotesOf(file), with(".prj"), with(".hdr")};
    std::ranges::copy(worldFileNamesOf(file), std::back_inserter(besides));
    for (const fs::path& beside : besides) {
      if (const WatchedFile companion = WatchedFile::now(beside); companion.stamp != FileStamp{})
        seen.push_back(companion);
    }
  }
  return seen;
}

std::optional<Box> footprintOnGrid(const RasterHeader& header, const GridSpec& gridSpec) {
  if (!gridSpec.place || !header.georeference) return std::nullopt;
  // Much of a large raster may have no place in a small grid's projection.
  const Point cell = groundCellSize(header.place(), header.size);
  const double area = cell.x * cell.y * static_cast<double>(header.size.cells());
  if (area > 4 * gridSpec.grid.cellWidth * gridSpec.grid.cellHeight * static_cast<double>(gridSpec.grid.size.cells()))
    return std::nullopt;
  const Box box = footprintOn(*gridSpec.place, gridSpec.grid.size, header.place(), header.size);
  // On a grid that goes round the Earth, what passes one side comes in at the other.
  const bool mayWrap =
      gridSpec.place->crs.geographic && (box.low.x < -0.5 || box.high.x > gridSpec.grid.size.width + 0.5);
  return box.empty() || mayWrap ? std::nullopt : std::optional(box);
}

bool liesElsewhere(const RasterHeader& mask, const RasterHeader& heights) {
  return mask.georeference && (mask.size != heights.size || mask.place().transform != heights.place().transform);
}

bool isShrunkOn(const GridSpec& gridSpec, const RasterHeader& header) {
  if (!gridSpec.place || alignedPlace(*gridSpec.place, header.place(), header.size)) return false;
  // A warp averages from a span of 1.25 on, and the span varies over the grid.
  const Point span = spanOf(header, *gridSpec.place, gridSpec.grid.size);
  return std::max(span.x, span.y) > 1.1;
}

/// A vector file is small beside a raster, and is read whole.
void readHeader(LoadedSource& source) {
  const auto& [file, hints] = source.key;
  if (hints.isVector || (hints.isMask && isVectorFile(file.path))) {
    source.vectors = std::make_shared<const VectorFile>(readVectorFile(file.path, hints.variable));
  } else {
    source.plan = std::make_shared<SourcePlan>(planSource(file, hints));
  }
}

void settle(LoadedSource& source, const GridSpec& gridSpec) {
  if (const std::shared_ptr<const VectorFile> vectors = std::exchange(source.vectors, nullptr)) {
    source.figures = Shared(figuresOn(*vectors, source.key.source.path, gridSpec.grid, gridSpec.place));
    return;
  }
  const auto plan = std::make_shared<SourcePlan>(*source.plan);
  assumeCrs(gridSpec, *plan);
  source.footprint = footprintOnGrid(plan->header, gridSpec);
  source.isShrunk = isShrunkOn(gridSpec, plan->header);
  source.plan = plan;
}

}  // namespace

std::optional<SourceKey> SourceKey::ofHeights(const LayerSettings& layer) {
  return layer.file() != nullptr ? std::optional(SourceKey{*layer.file(), layer.hints}) : std::nullopt;
}

std::optional<SourceKey> SourceKey::ofMask(const LayerSettings& layer, const MaskSettings& mask) {
  if (!mask.file) return std::nullopt;
  const ReadHints& own = layer.hints;
  return SourceKey{*mask.file,
                   {.rawSize = own.rawSize,
                    .byteOrder = own.byteOrder,
                    .encoding = own.encoding,
                    .variable = mask.variable.empty() ? own.variable : mask.variable,
                    .channel = mask.channel,
                    .isMask = true}};
}

std::optional<SourceKey> SourceKey::ofShape(const LayerSettings& layer) {
  const Shape* shape = layer.shape();
  if (shape == nullptr || !shape->file) return std::nullopt;
  return SourceKey{*shape->file, {.variable = layer.hints.variable, .isVector = true}};
}

std::vector<PlaneRef*> ResidentRaster::planes() {
  std::vector<PlaneRef*> all{&samples};
  if (alpha) all.push_back(&*alpha);
  if (rim) all.push_back(&*rim);
  return all;
}

std::shared_ptr<const ResidentRaster> LoadedSource::rasterFor(const ResampleSpec& resampling) const {
  const auto found = std::ranges::find(rasters, resampling, &ResidentRaster::resampling);
  return found == rasters.end() ? nullptr : *found;
}

Sources::Sources(const Stack& stack, const Sources* known) {
  std::set<fs::path> folders;
  for (const LayerSettings& layer : stack.layers) {
    std::vector keys{SourceKey::ofHeights(layer), SourceKey::ofShape(layer)};
    for (const MaskSettings& mask : layer.masks) keys.push_back(SourceKey::ofMask(layer, mask));
    for (const std::optional<SourceKey>& key : keys) {
      if (!key || find(key) != nullptr) continue;
      byPath_.emplace(key->source.path.native(), sources_.size());
      sources_.push_back({*key});
      if (known) folders.insert({key->source.path, absolute(key->source.path).parent_path()});
    }
  }
  for (const fs::path& folder : folders) {
    if (std::error_code absent; is_directory(folder, absent)) folders_.push_back(WatchedFile::now(folder));
  }
  forEachInOrder(sources_.size(), [&](std::size_t i) {
    LoadedSource& source = sources_[i];
    source.seen = filesSeenOf(source.key.source);
    if (const LoadedSource* old = known ? known->find(source.key) : nullptr; old && old->seen == source.seen) {
      source = *old;
      return;
    }
    try {
      readHeader(source);
    } catch (const std::runtime_error& failure) {
      fail(source, failure.what(), known);
    }
  });
}

void Sources::settleOn(const GridSpec& gridSpec, const Sources* known) {
  forEachInOrder(sources_.size(), [&](std::size_t i) {
    LoadedSource& source = sources_[i];
    const LoadedSource* old = known ? known->find(source.key) : nullptr;
    if (!source.vectors && (!source.plan || !source.plan->header.georeference || (old && old->plan == source.plan)))
      return;
    try {
      settle(source, gridSpec);
    } catch (const std::runtime_error& failure) {
      fail(source, failure.what(), known);
    }
  });
}

void Sources::fail(LoadedSource& source, const std::string& problem, const Sources* known) {
  const LoadedSource* old = known ? known->find(source.key) : nullptr;
  if (old && old->plan) source = {source.key, source.seen, old->plan, old->footprint, old->rasters, {}, old->isShrunk};
  if (old) source.figures = old->figures;
  source.problem = problem;
}

const LoadedSource* Sources::find(const std::optional<SourceKey>& key) const {
  if (!key) return nullptr;
  for (auto [match, end] = byPath_.equal_range(key->source.path.native()); match != end; ++match) {
    if (sources_[match->second].key == *key) return &sources_[match->second];
  }
  return nullptr;
}

LoadedSource* Sources::find(const std::optional<SourceKey>& key) {
  return const_cast<LoadedSource*>(std::as_const(*this).find(key));
}

void Sources::checkUnchanged() const {
  for (const LoadedSource& source : sources_) {
    for (const auto& [path, stamp] : source.seen) {
      if (!source.isInUse || stampOf(path).contents == stamp.contents) continue;
      throw FileError(path, isThere(path) ? "it changed while it was being read; try again once it is written"
                                          : "it vanished while it was being read");
    }
  }
}

std::size_t Sources::bytesResident() const {
  std::set<const PlaneStore*> stores;
  std::size_t bytes = 0;
  for (const LoadedSource& source : sources_) {
    for (const auto& raster : source.rasters) {
      if (stores.insert(raster->samples.store.get()).second) bytes += raster->samples.store->bytes();
    }
  }
  return bytes;
}

std::vector<GridLayer> Sources::gridDefiningLayers(const Stack& stack) const {
  std::vector<GridLayer> layers;
  for (const LayerSettings& layer : stack.layers) {
    const LoadedSource* source = layer.isStamp() ? nullptr : find(SourceKey::ofHeights(layer));
    if (!source || !source->plan) continue;
    const auto isElsewhere = [&](const MaskSettings& settings) {
      const LoadedSource* mask = find(SourceKey::ofMask(layer, settings));
      return mask && mask->plan && liesElsewhere(mask->plan->header, source->plan->header);
    };
    layers.push_back({&layer, source->plan.get(), std::ranges::any_of(layer.masks, isElsewhere)});
  }
  return layers;
}

std::vector<WatchedFile> Sources::watched() const {
  std::vector<WatchedFile> files = folders_;
  for (const LoadedSource& source : sources_) files.insert(files.end(), source.seen.begin(), source.seen.end());
  return files;
}

}  // namespace heightstack
