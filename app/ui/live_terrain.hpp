// A terrain and its vertices, which follow a stack as it is edited, and its files as they change.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "app/render/vertex_buffer.hpp"
#include "app/support/file_watcher.hpp"
#include "app/terrain/ambiguity.hpp"
#include "app/terrain/resident_terrain.hpp"
#include "app/ui/job.hpp"

namespace heightstack {

/// It needs a current GL context.
class LiveTerrain {
 public:
  /// `wake` is called on another thread when a file has changed. Throws OutOfMemory.
  LiveTerrain(ResidentTerrain terrain, std::function<void()> wake);

  /// Brings the vertices a step nearer the stack, within a frame's time, and says whether they changed. While
  /// `dragging`, a preview stands in where exact ones would take longer. Throws where loading or building fails.
  bool advance(const Stack& stack, bool dragging);
  /// Spends an idle moment on making the next edit of this layer of the stack quick.
  void prepareFor(std::optional<std::size_t> layer);

  bool isBusy() const { return loading_.isRunning() || (isBehind_ && !isHeldBack_) || isPreparing_; }
  std::optional<float> loadingProgress() const { return loading_.progress(); }
  /// Until the next edit.
  void cancelLoading();

  /// Null until the first are whole.
  const VertexBuffer* vertices() const;
  /// What they were built from.
  Composite& composite();

  const ResidentTerrain& terrain() const { return terrain_; }
  const VertexBuffer& exactVertices() const { return exact_; }

  /// As of the last exact build.
  struct Findings {
    std::vector<std::string> notes;
    std::vector<Alignment> alignments;
    std::size_t bytesMoved = 0;  ///< By a build of the whole grid over the cache.
    std::size_t bytesResident = 0;
  };
  const Findings& findings() const { return findings_; }
  /// What the user has yet to settle about the stack as it now is.
  std::optional<Ambiguity> ambiguity() const { return hasFindings_ && !isBehind_ ? ambiguity_ : std::nullopt; }

 private:
  bool followStack(const Stack& stack);
  bool followFiles();
  bool measuresTooMuchForAFrame() const;
  void buildExact();
  void buildPreview();
  void findAmbiguity();

  ResidentTerrain terrain_;
  VertexBuffer exact_;
  std::optional<VertexBuffer> preview_;
  int previewSide_;
  int slowPreviews_ = 0;
  bool isPreviewing_ = false;
  bool isBehind_ = true;     ///< The exact vertices are not yet those of the stack.
  bool isHeldBack_ = false;  ///< Until the drag ends.
  bool wasWhole_ = false;
  bool isPreparing_ = false;
  bool hasFindings_ = false;
  bool mayLoad_ = true;
  bool isOutdated_ = false;  ///< A file has changed, and has not been read since.
  Findings findings_;
  std::optional<Ambiguity> ambiguity_;
  /// The number of layers with no stated blend when they were last found to be thicknesses. It spares a pass per edit.
  std::size_t clearedBlends_ = 0;
  FileWatcher watcher_;
  Job<Sources> loading_;
};

}  // namespace heightstack
