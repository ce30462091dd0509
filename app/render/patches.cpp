#include "app/render/patches.hpp"

#include <algorithm>
#include <array>
#include <glm/glm.hpp>
#include <utility>

namespace heightstack {
namespace {

class PatchChooser {
 public:
  PatchChooser(const Relief& relief, const Grid& grid, const PatchRequest& request)
      : relief_(&relief), grid_(grid), request_(request) {
    const Lens& lens = request.lens;
    // Skirts and morphing reach a little past a node's box.
    const double margin = 4 * request.tolerance;
    const glm::dvec2 low = lens.offsetOf({request.pixels.left, request.pixels.bottom}) - margin;
    const glm::dvec2 high = lens.offsetOf({request.pixels.right, request.pixels.top}) + margin;
    for (int i = 0; i < 2; ++i) {
      sides_[2 * i] = sideAt(lens.axes[i], high[i]);
      sides_[2 * i + 1] = sideAt(-lens.axes[i], -low[i]);
    }

    // A displacement that spans one pixel at the picture's centre spans up to this many at its corners.
    const glm::dvec2 corner = lens.orthographic ? glm::dvec2(0) : lens.pixel * glm::abs(lens.offsetOf({0, 0}));
    const glm::dvec3 up = glm::abs(glm::dvec3(0, 0, 1) * lens.axes);
    upwardGain_ = glm::length(glm::dvec2(up) + corner * up.z);
    anyGain_ = glm::length(glm::dvec3(corner, 1));
  }

  ChunkPatches patchesOfChunk(int x, int y) const {
    struct Visit {
      int level, x, y;
      double parentError;  ///< The parent's error is in pixels.
    };
    ChunkPatches patches{static_cast<std::size_t>(y * relief_->nodeCount(Relief::levels - 1).width + x)};
    std::vector<Visit> pending{{Relief::levels - 1, x, y, HeightRange::infinity}};
    while (!pending.empty()) {
      const auto [level, across, down, parentError] = pending.back();
      pending.pop_back();
      const int stride = 1 << (level + 1);
      const double morph = std::min((parentError / request_.tolerance - 1) / (Relief::errorGrowth - 1), 1.0);
      const Patch patch{across * patchQuads * stride, down * patchQuads * stride, stride, static_cast<float>(morph)};
      if (patch.column >= grid_.size.width - 1 || patch.row >= grid_.size.height - 1) continue;
      // The finest patches are the quarters of a leaf, and share its heights.
      const Relief::Node& node =
          level < 0 ? relief_->node(0, across / 2, down / 2) : relief_->node(level, across, down);
      const Bounds box = boxOf(patch, node);
      const bool walled = hasWall(patch, node);
      const Range past = pastCut(box);
      if (node.low > node.high || past.low > 0 || !isInView(box, walled)) continue;

      const double error = level < 0 ? 0 : pixelError(node, level, box);
      if (error <= request_.tolerance) {
        (!walled && past.high <= 0 && isFine(box, parentError) ? patches.fine : patches.others).push_back(patch);
        continue;
      }
      const glm::dvec3 toEye = request_.lens.eye - box.centre();
      const int farthest = (toEye.x < 0 ? 1 : 0) + (toEye.y > 0 ? 2 : 0);
      for (int i = 0; i < 4; ++i) {
        const int child = i ^ farthest;
        pending.push_back({level - 1, 2 * across + child % 2, 2 * down + child / 2, error});
      }
    }
    return patches;
  }

 private:
  /// A point is out of view where its offset from the eye, along `outward`, passes `limit`.
  struct Side {
    glm::dvec3 outward{0};
    double limit = 0;
  };

  Side sideAt(glm::dvec3 axis, double pixels) const {
    const Lens& lens = request_.lens;
    if (lens.orthographic) return {axis, pixels * lens.pixel};
    return {axis + pixels * lens.pixel * lens.axes[2], 0};
  }

  Bounds boxOf(const Patch& patch, const Relief::Node& node) const {
    const int south = grid_.size.height - 1;
    const int right = std::min(patch.column + patchQuads * patch.stride, grid_.size.width - 1);
    const int bottom = std::min(patch.row + patchQuads * patch.stride, south);
    const glm::dvec3 scale(grid_.cellWidth, grid_.cellHeight, request_.exaggeration);
    return {scale * glm::dvec3(patch.column, south - bottom, node.low),
            scale * glm::dvec3(right, south - patch.row, node.high)};
  }

  bool hasWall(const Patch& patch, const Relief::Node& node) const {
    const int side = patchQuads * patch.stride;
    return node.touchesVoid != 0 || patch.column == 0 || patch.row == 0 ||
           patch.column + side >= grid_.size.width - 1 || patch.row + side >= grid_.size.height - 1;
  }

  /// Returns the range of a box's signed distances from the cut. Positive distances are on the side that is removed.
  Range pastCut(const Bounds& box) const {
    if (!request_.cut) return {-1, -1};
    const glm::dvec2 outward = request_.cut->towards(request_.lens.eye);
    const double centre = glm::dot(glm::dvec2(box.centre()) - request_.cut->origin, outward);
    const double reach = box.reachAlong({outward, 0});
    return {centre - reach, centre + reach};
  }

  bool isInView(Bounds box, bool walled) const {
    if (walled) box.low.z = std::min(box.low.z, request_.floor);
    return std::ranges::all_of(sides_, [&](const Side& edge) {
      return glm::dot(box.centre() - request_.lens.eye, edge.outward) - box.reachAlong(edge.outward) <= edge.limit;
    });
  }

  bool isFine(const Bounds& box, double parentError) const {
    constexpr double maxPixels = 400;
    // One invocation visits every pixel in a triangle's bounds, so triangles must be small. A cliff has tall ones, and
    // gives the parent a large error.
    constexpr double maxParentError = 24;
    const Lens& lens = request_.lens;
    const double span = lens.pixelSpan(lens.depthOf(box.centre()) - box.reachAlong(lens.axes[2]));
    return request_.separatesFine && parentError < maxParentError &&
           anyGain_ * box.diagonal() < (maxPixels - 8 * request_.tolerance) * span;
  }

  double pixelError(const Relief::Node& node, int level, const Bounds& box) const {
    const Lens& lens = request_.lens;
    const double depth = std::max(
        {lens.depthOf(box.centre()) - box.reachAlong(lens.axes[2]), box.distanceTo(lens.eye) / anyGain_, lens.nearest});
    const double ofHeights = node.errors[level] * request_.exaggeration * upwardGain_;
    // A void's outline can move by a quad.
    const double ofOutline = node.touchesVoid * (2 << level) * std::max(grid_.cellWidth, grid_.cellHeight) * anyGain_;
    // Halfway through its morph, a patch errs by up to 3% more than either end.
    return 1.03 * std::max(ofHeights, ofOutline) / lens.pixelSpan(depth);
  }

  const Relief* relief_;
  Grid grid_;
  PatchRequest request_;
  std::array<Side, 4> sides_;
  double upwardGain_ = 1;
  double anyGain_ = 1;
};

}  // namespace

std::vector<ChunkPatches> choosePatches(const Relief& relief, const Grid& grid, const PatchRequest& request) {
  const PatchChooser chooser(relief, grid, request);
  const Size count = relief.nodeCount(Relief::levels - 1);
  std::vector<ChunkPatches> chunks;
  for (int y = 0; y < count.height; ++y) {
    for (int x = 0; x < count.width; ++x) chunks.push_back(chooser.patchesOfChunk(x, y));
  }
  const glm::dvec2 eye(request.lens.eye.x / grid.cellWidth, grid.size.height - request.lens.eye.y / grid.cellHeight);
  std::ranges::sort(chunks, {}, [&](const ChunkPatches& each) {
    return glm::distance(glm::dvec2(each.chunk % count.width, each.chunk / count.width) + 0.5,
                         eye / double{chunkCells});
  });
  return chunks;
}

}  // namespace heightstack
