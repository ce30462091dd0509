// The part of the window that shows the terrain, and the input that moves its camera.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "app/ui/file_browser.hpp"
#include "app/ui/platform.hpp"
#include "app/ui/view_files.hpp"
#include "app/ui/view_navigator.hpp"
#include "app/ui/view_readout.hpp"
#include "app/ui/view_rivers.hpp"
#include "app/ui/view_screen.hpp"
#include "app/ui/view_sketch.hpp"

namespace heightstack {

/// A viewport needs a current GL context, and is used within an ImGui frame. Window points are in ImGui's coordinates.
class Viewport {
 public:
  Viewport();

  /// The camera takes the view's direction, and keeps its distance until it next frames the terrain.
  void setView(const ViewSettings& view);
  /// Returns the view as it now is, for the stack file.
  ViewSettings view() const;

  /// Sets the pixels that the viewport fills, counted from the window's upper left.
  void setArea(Rect pixels);
  /// `mouseIsTaken` is true while something drawn over the terrain has the mouse.
  void takeInput(const Platform& platform, bool mouseIsTaken);
  /// Sets, for the next draw() only, the composite that the vertices were built from and keysOf() its terrain.
  /// Without this call, strata and maps stay as they were.
  void setLayers(Composite& composite, std::vector<LayerKey> keys, std::vector<LayerKey> materials);
  bool hasMaterials() const { return !materials_.empty(); }
  /// Sets where the terrain lies, for the drape and the north arrow.
  void setGridSpec(const GridSpec& gridSpec);
  /// Paints its area and overlays, and draws the terrain anew only if it would differ. While `editing` it favours
  /// speed.
  void draw(const VertexBuffer* vertices, bool verticesChanged, bool editing);
  /// Returns whether the picture will change with no further input.
  bool wantsFrames() const;

  /// These two take effect at the next draw().
  void frameAll() { navigator_.askForFraming(); }
  void takeScreenshot() { screenshotAsked_ = true; }
  void toggleTopView() { navigator_.toggleTopView(renderView_.camera); }
  /// The next drag draws a section's line.
  void startSection();
  void stopSection() { sketch_.stop(); }
  /// Plots the bed of a shape over the picture, for this frame only, unless a section is plotted. Call it after draw().
  void showProfile(const std::shared_ptr<const FittedShape>& shape, Colour colour);
  /// While a section is being drawn, the left button belongs to the viewport.
  bool isDrawingSection() const { return sketch_.isActive(); }

  /// Returns the window point of a place on the ground, unless that is behind the camera.
  std::optional<glm::dvec2> project(glm::dvec3 groundMetres) const;
  /// Returns the ray through a window point, in ground metres with no exaggeration.
  Ray rayAt(glm::dvec2 windowPoint) const;
  /// Returns the ground that the picture shows at a window point, likewise, unless a panel has the mouse.
  std::optional<glm::dvec3> groundUnder(glm::dvec2 windowPoint) const;
  GroundPicture groundPicture() const {
    return screen_.groundPicture(windowPointAt({0, 0}), renderView_.style.exaggeration);
  }

  const RenderView& renderView() const { return renderView_; }
  RenderStyle& style() { return renderView_.style; }
  DrapeLoader& drape() { return drape_; }
  FileBrowser& drapeBrowser() { return drapeBrowser_; }
  const Screen& screen() const { return screen_; }
  const std::vector<LayerKey>& keys() const { return keys_; }
  HeightRange heights() const { return heights_; }
  const Grid& grid() const { return grid_; }
  const std::optional<Readout>& readout() const { return readout_; }
  /// Returns the last notice shown to the user, until it fades.
  const std::string& notice() const { return notice_; }

 private:
  Lens lens() const { return renderView_.camera.lens(renderView_.size, bounds_); }
  glm::dvec2 pixelOf(glm::dvec2 windowPoint) const;
  glm::dvec2 windowPointAt(glm::dvec2 pixel) const;

  void takeKeys(const Platform& platform);
  bool followLayers(const VertexBuffer& vertices, Composite* composite);
  /// Advances the drape and the rivers, whose failures are only notices. Returns whether either changed.
  bool followBackgroundWork(const VertexBuffer* vertices);
  void showOverlays();
  void tell(const std::string& notice);
  bool isMoving() const;

  Screen screen_;
  Navigator navigator_;
  DrapeLoader drape_;
  RiverFollower rivers_;
  FileBrowser drapeBrowser_;
  /// The view of the vertices last drawn comes first. The other is kept while a drag's preview stands in for its
  /// vertices.
  std::array<LayerView, 2> layerViews_;
  Composite* composite_ = nullptr;
  std::vector<LayerKey> keys_;
  std::vector<LayerKey> materials_;

  Rect area_;
  RenderView renderView_;
  RenderView lastRenderView_;
  Bounds bounds_;
  Grid grid_;
  std::optional<Georeference> place_;
  double trueNorth_ = 0;
  HeightRange heights_;
  VertexBuffer::Revision drawnRevision_;
  double lastMoveTime_ = -1;

  ViewSettings given_;  ///< The view as it was last set.
  std::shared_ptr<const FittedShape> plottedShape_;
  std::optional<OverlayTexture> profile_;

  SectionSketch sketch_;
  std::optional<glm::dvec2> hoveredPixel_;
  std::optional<Readout> readout_;
  bool screenshotAsked_ = false;
  std::string notice_;
  double noticeTime_ = 0;
};

}  // namespace heightstack
