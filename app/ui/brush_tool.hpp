#pragma once

#include <list>
#include <optional>

#include "app/paint/stroke.hpp"
#include "app/ui/tool.hpp"

namespace heightstack {

/// Sculpts on a layer of paint, or paints the selected layer's mask.
class BrushTool final : public Tool {
 public:
  explicit BrushTool(bool paintsMask);

  bool takeInput(Editor& editor, Viewport& viewport, const Platform& platform) override;
  void draw(Editor& editor, Viewport& viewport) override;
  void showOptions(Editor& editor) override;
  std::string hint(const Editor& editor) const override;
  bool isDragging() const override { return drag_.has_value(); }

 private:
  /// A stroke on one of a layer's paints, by its place among them.
  struct Target {
    std::size_t paint;
    Stroke stroke;
  };
  struct Drag {
    GroundPicture ground;  ///< The ground as it was, so that what the stroke does to it does not move the brush.
    std::size_t layer = 0;
    std::list<Target> targets;
    std::size_t followed = 0;  ///< How many points of the mouse's path the strokes have had.
    std::optional<Point> last;
  };

  void followKeys(const Editor& editor, const Platform& platform);
  /// Returns the brush as Shift and Ctrl change it.
  Brush heldBrush() const;
  void startSculpting(Editor& editor, Drag& drag) const;
  void startMasking(Editor& editor, Drag& drag) const;
  static void followPath(Editor& editor, const Platform& platform, Drag& drag);

  bool paintsMask_;
  Brush brush_;
  double terrainSide_ = 0;  ///< The length of the terrain that the brush was last sized for.
  std::optional<Drag> drag_;
};

}  // namespace heightstack
