// A terrain and its vertices, which follow a stack as it is edited, and its files as they change.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "app/render/vertex_buffer.hpp"
#include "app/terrain/ambiguity.hpp"
#include "app/ui/preview_size.hpp"
#include "app/ui/source_follower.hpp"

namespace heightstack {

/// It needs a current GL context.
class LiveTerrain {
 public:
  /// `wake` is called on another thread when a file has changed. Throws OutOfMemory.
  LiveTerrain(ResidentTerrain terrain, std::function<void()> wake);

  /// Brings the vertices a step nearer the stack, within a frame's time, and returns whether they changed. Slow work
  /// goes to another thread, and a coarse preview stands in meanwhile. Throws where loading or building fails.
  bool advance(const Stack& stack, bool dragging);
  /// Spends an idle moment on making the next edit of this layer of the stack quick.
  void prepareFor(std::optional<std::size_t> layer);

  bool isBusy() const { return sources_.isLoading() || phase_ == Phase::behind || phase_ == Phase::preparing; }
  /// Returns a share from 0 to 1 while files load, or slow filters run.
  std::optional<float> progress() const;
  /// Stops that work until the next edit. A preview stays in place of what it would have made.
  void stop();

  /// Returns null until there is a whole set.
  const VertexBuffer* vertices() const;
  /// Returns the composite that vertices() were built from.
  Composite& composite();
  /// Returns how a layer of the stack is fitted in those vertices, or null if it is no shape in use.
  std::shared_ptr<const FittedShape> fitOf(std::size_t layer);
  /// Returns the exact heights beneath a layer of the stack. It first stops any slow work, which resumes later.
  std::vector<float> groundBeneath(std::size_t layer, Rect cells);

  const ResidentTerrain& terrain() const { return terrain_; }
  const VertexBuffer& exactVertices() const { return exact_; }

  /// What was known after the last exact build.
  struct Findings {
    std::vector<std::string> notes;
    std::vector<Alignment> alignments;
    std::size_t bytesMoved = 0;  ///< What a build of the whole grid over the cache reads and writes.
    std::size_t bytesResident = 0;
  };
  const Findings& findings() const { return findings_; }
  /// Returns what the user has yet to settle about the stack as it now is.
  std::optional<Ambiguity> ambiguity() const { return phase_ > Phase::built ? ambiguity_ : std::nullopt; }

 private:
  /// How far the exact vertices have followed the stack. An edit returns to the start.
  enum class Phase : std::uint8_t {
    behind,
    heldBack,   ///< They are behind, and wait for a drag to end.
    stopped,    ///< They are behind, and wait for the next edit.
    built,      ///< They are exact, and the findings are not yet.
    preparing,  ///< The cache is being filled for the next edit.
    idle,
  };
  enum class Shown : std::uint8_t { nothing, preview, exact };

  bool followStack(const Stack& stack);
  /// Returns whether it built any exact vertices.
  bool buildExact(bool dragging, bool changed);
  void showPreview(std::size_t pendingWork);
  void buildPreview();
  void examine();

  ResidentTerrain terrain_;
  VertexBuffer exact_;
  std::optional<VertexBuffer> preview_;
  PreviewSize previewSize_;
  Phase phase_ = Phase::behind;
  Shown shown_ = Shown::nothing;
  Findings findings_;
  std::optional<Ambiguity> ambiguity_;
  /// The number of layers with no stated blend when they were last found to be thicknesses. It spares a pass per edit.
  std::size_t clearedBlends_ = 0;
  SourceFollower sources_;
  Job<std::monostate> evaluation_;  ///< While it runs, only it may use the exact composite.
};

}  // namespace heightstack
