#pragma once

#include "app/ui/point_handles.hpp"
#include "app/ui/stamp_handles.hpp"
#include "app/ui/tool.hpp"

namespace heightstack {

/// Selects the shape or the stamp that is clicked, and offers the handles of the selected layer.
class SelectTool final : public Tool {
 public:
  bool takeInput(Editor& editor, Viewport& viewport, const Platform& platform) override;
  void draw(Editor& editor, Viewport& viewport) override;
  std::string hint(const Editor& editor) const override;
  bool isDragging() const override { return points_.isDragging() || stamp_.isDragging(); }

 private:
  PointHandles points_;
  StampHandles stamp_;
  ClickWatcher clicks_;
};

}  // namespace heightstack
