// How a stack's layers are understood, on the grid that follows from them.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "app/stack/tree.hpp"
#include "app/terrain/sources.hpp"

namespace heightstack {

struct LayerPlan {
  LayerRole role;
  std::shared_ptr<const SourcePlan> heights;  ///< The layer's file, or null if it has none or it was never read.
  std::vector<std::shared_ptr<const SourcePlan>> masks;  ///< The files of its masks that have been read.
  std::vector<Box> figures;                              ///< The ground that each of its vector files spans.
  std::optional<Frame> frame;  ///< Where a stamp lies. For a scatter, only its size and outline count.
  std::optional<Box> footprint;
  std::optional<ObservedStats> observed;
  /// The metres of black and white, for noise and for a file that turns out to be an image. Set by settleMeaning.
  std::optional<Range> range;
  double toMetres = 1;   ///< The factor that applies a measured file's unit and direction.
  std::string problem;   ///< The reason why one of its files cannot be read now.
  std::string conflict;  ///< The reason why the layer cannot be applied to what lies beneath it.

  /// Returns the file's header, or an empty header if there is no file.
  const RasterHeader& header() const;
  /// Takes the problem of a mask's or a shape's file, and any figures.
  void addFigures(const LoadedSource& source);
};

struct Plan : GridSpec {
  std::vector<LayerPlan> layers;  ///< One plan for each layer of the stack.
};

/// Chooses the grid and places the sources on it. Unless it `skipsUnreadable`, it throws for a layer that cannot be
/// read or lies elsewhere. Throws UsageError where the grid's settings do not fit the files.
GridSpec gridSpecOf(const Stack& stack, Sources& sources, bool skipsUnreadable);

/// Throws a problem with a layer, after its line if it came from a stack file.
[[noreturn]] void failAt(const LayerSettings& layer, const std::string& problem);

/// Throws the first problem of a layer that is in use, or defines the grid, with its line if it has one.
void checkReadable(const Stack& stack, const Sources& sources);

/// Plans a layer as far as its files' headers allow.
LayerPlan planLayer(const LayerSettings& settings, const Sources& sources);

/// Sets each layer's conflict, from its settings and its datum, and the datum of the result. The roles must be set.
void findConflicts(const Stack& stack, const GridSpec& gridSpec, Plan& plan);

/// Throws the first conflict, with the layer's line if it has one.
void throwIfConflicting(const Stack& stack, const Plan& plan);

/// Decides a layer's range, or else its unit, once its samples have been seen. `baseRange` is that of the base.
void settleMeaning(LayerPlan& layer, const LayerSettings& settings, bool isBase, const RasterStats& stats,
                   const std::optional<Range>& baseRange);

/// Returns how to convert a settled layer's samples with this header to metres. Biased samples would lose digits to
/// `toMetres`, so for them the caller must apply it afterwards.
SampleMeaning meaningOf(const LayerPlan& layer, const RasterHeader& header);

/// Returns the range of a settled layer's samples, in metres.
HeightRange heightsOf(const LayerPlan& layer, const RasterStats& stats);

/// Returns how many cells of a georeferenced source span one cell of the grid, along each of the source's axes, near
/// the middle of the ground they share.
Point spanOf(const RasterHeader& source, const Georeference& place, Size grid);

}  // namespace heightstack
