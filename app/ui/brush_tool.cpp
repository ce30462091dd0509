#include "app/ui/brush_tool.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "app/stack/tree.hpp"
#include "app/ui/ground_overlay.hpp"
#include "app/ui/new_layers.hpp"
#include "app/ui/setting_fields.hpp"

namespace heightstack {
namespace {

struct BrushMode {
  const char* label;
  BrushKind kind;
  bool inverts;
  const char* hint;
};

constexpr BrushMode sculptingModes[] = {
    {"Raise", BrushKind::raise, false, "Drag to raise the ground. Ctrl lowers it, Shift smooths."},
    {"Lower", BrushKind::raise, true, "Drag to lower the ground. Ctrl raises it, Shift smooths."},
    {"Smooth", BrushKind::smooth, false, "Drag to smooth the ground."},
    {"Flatten", BrushKind::flatten, false, "Drag to level the ground at the height where you start."},
    {"Ramp", BrushKind::ramp, false, "Drag from one end of an even slope to the other."},
    {"Roughen", BrushKind::noise, false, "Drag to add bumps. Shift smooths."},
    {"Erase", BrushKind::erase, false, "Drag to take back what was sculpted on this layer."}};

constexpr BrushMode maskingModes[] = {
    {"Paint in", BrushKind::cover, false,
     "Drag where the selected layer is to apply. Ctrl paints it out, M shows the mask."},
    {"Paint out", BrushKind::erase, false,
     "Drag where the selected layer is not to apply. Ctrl paints it in, M shows the mask."},
    {"Soften", BrushKind::smooth, false, "Drag to soften the edges of what was painted."}};

std::span<const BrushMode> modesFor(bool paintsMask) {
  return paintsMask ? std::span<const BrushMode>(maskingModes) : sculptingModes;
}

Paint blankPaintFor(const Editor& editor, float blank) {
  const GridSpec& gridSpec = editor.workspace.liveTerrain()->terrain().fullGridSpec();
  return {.image = blankPaint(gridSpec.grid, gridSpec.place, blank)};
}

bool isOnlyPainted(const MaskSettings& mask) {
  MaskSettings rest = mask;
  rest.paint.reset();
  return mask.paint && !rest.isSet();
}

/// Painting a layer in needs a table of paint alone, and painting it out needs paint in every table.
void addPaintFor(const Editor& editor, BrushKind kind, Masks& masks) {
  std::erase_if(masks, [](const MaskSettings& mask) { return !mask.isSet(); });
  if (kind == BrushKind::cover && std::ranges::none_of(masks, isOnlyPainted))
    masks.push_back({.paint = blankPaintFor(editor, 0)});
  if (kind != BrushKind::erase) return;
  if (masks.empty()) masks.emplace_back();
  for (MaskSettings& mask : masks) {
    if (!mask.paint && !mask.invert) mask.paint = blankPaintFor(editor, 1);
  }
}

BrushKind oppositeOf(BrushKind kind) {
  if (kind == BrushKind::cover) return BrushKind::erase;
  return kind == BrushKind::erase ? BrushKind::cover : kind;
}

}  // namespace

BrushTool::BrushTool(bool paintsMask) : paintsMask_(paintsMask), brush_{modesFor(paintsMask).front().kind} {}

Brush BrushTool::heldBrush() const {
  Brush brush = brush_;
  if (ImGui::GetIO().KeyCtrl && paintsMask_) brush.kind = oppositeOf(brush.kind);
  if (ImGui::GetIO().KeyCtrl) brush.inverts = !brush.inverts;
  if (ImGui::GetIO().KeyShift) brush.kind = BrushKind::smooth;
  return brush;
}

void BrushTool::startSculpting(Editor& editor, Drag& drag) const {
  Document& document = editor.document();
  const std::vector<bool> isShown = document.shownLayers();
  const auto takesPaint = [&](std::size_t layer) {
    const Paint* paint = layer < isShown.size() ? document.stack().layers[layer].paint() : nullptr;
    return paint != nullptr && paint->image && isShown[layer];
  };
  if (!takesPaint(document.selected().value_or(SIZE_MAX))) {
    if (const std::size_t top = firstMaterialIn(document.stack().layers) - 1; takesPaint(top)) {
      document.select(top);
    } else {
      addOnTop(document, {.name = "sculpting", .content = blankPaintFor(editor, 0)});
    }
  }
  drag.layer = document.selected().value_or(0);
  const Plan& plan = editor.workspace.liveTerrain()->terrain().plan();
  const auto beneath = [&workspace = editor.workspace, layer = drag.layer](Rect cells) {
    return workspace.liveTerrain()->groundBeneath(layer, cells);
  };
  drag.targets.push_back(
      {0, Stroke(document.stack().layers[drag.layer].paint()->image, plan.grid, plan.place, heldBrush(), beneath)});
}

void BrushTool::startMasking(Editor& editor, Drag& drag) const {
  drag.layer = editor.document().selected().value_or(0);
  LayerSettings& layer = editor.document().stack().layers[drag.layer];
  addPaintFor(editor, heldBrush().kind, layer.masks);
  const Plan& plan = editor.workspace.liveTerrain()->terrain().plan();
  std::size_t paint = layer.paint() != nullptr ? 1 : 0;
  for (const MaskSettings& mask : layer.masks) {
    if (!mask.paint) continue;
    Brush brush = heldBrush();
    if (mask.invert) brush.kind = oppositeOf(brush.kind);
    if (mask.paint->image) drag.targets.push_back({paint, Stroke(mask.paint->image, plan.grid, plan.place, brush)});
    ++paint;
  }
}

void BrushTool::followPath(Editor& editor, const Platform& platform, Drag& drag) {
  const std::vector<Point>& path = platform.dragPath();
  const bool rests = drag.followed == path.size();
  for (; drag.followed < path.size(); ++drag.followed) {
    const std::optional<glm::dvec3> ground = drag.ground.pointAt({path[drag.followed].x, path[drag.followed].y});
    if (!ground) continue;
    drag.last = Point{ground->x, ground->y};
    for (Target& target : drag.targets) target.stroke.moveTo(*drag.last);
  }
  const std::vector<Paint*> paints = editor.document().stack().layers[drag.layer].paints();
  for (Target& target : drag.targets) {
    if (rests && ImGui::IsMouseDown(ImGuiMouseButton_Left)) target.stroke.rest(ImGui::GetIO().DeltaTime);
    paints[target.paint]->image = target.stroke.image();
  }
}

void BrushTool::followKeys(const Editor& editor, const Platform& platform) {
  const double side = std::max(editor.grid().eastWest(), editor.grid().northSouth());
  if (std::exchange(terrainSide_, side) != side && side > 0) brush_.size = roundedToScale(side / 16, side);
  if (ImGui::GetIO().WantTextInput || side == 0) return;
  const auto steps = std::ranges::count(platform.pressedKeys(), "]") - std::ranges::count(platform.pressedKeys(), "[");
  const double size =
      std::clamp(brush_.size * std::pow(1.25, steps), editor.grid().cellWidth, std::max(side, editor.grid().cellWidth));
  if (steps != 0) brush_.size = roundedToScale(size, size);
}

bool BrushTool::takeInput(Editor& editor, Viewport& viewport, const Platform& platform) {
  if (editor.workspace.vertices() == nullptr) {
    drag_.reset();
    return false;
  }
  followKeys(editor, platform);
  const bool mayStart = !drag_ && ImGui::IsMouseClicked(ImGuiMouseButton_Left) && !ImGui::GetIO().KeyAlt &&
                        !platform.dragPath().empty() && (!paintsMask_ || editor.document().selected());
  try {
    if (mayStart && viewport.groundUnder({platform.dragPath()[0].x, platform.dragPath()[0].y})) {
      Drag& drag = drag_.emplace(Drag{viewport.groundPicture()});
      paintsMask_ ? startMasking(editor, drag) : startSculpting(editor, drag);
    }
    // A new layer reaches the terrain later in its frame.
    if (!drag_ || editor.planOf(drag_->layer) == nullptr) return drag_.has_value();
    followPath(editor, platform, *drag_);
  } catch (const std::exception& failure) {
    editor.workspace.setError(failure.what());
    drag_.reset();
  }
  if (!ImGui::IsMouseDown(ImGuiMouseButton_Left)) drag_.reset();
  return true;
}

void BrushTool::draw(Editor& editor, Viewport& viewport) {
  const std::optional<glm::dvec3> hovered = drag_ ? std::nullopt : viewport.groundUnder(mousePoint());
  std::optional<Point> middle = drag_ ? drag_->last : std::nullopt;
  if (hovered) middle = Point{hovered->x, hovered->y};
  if (!middle || editor.workspace.vertices() == nullptr) return;
  // The inner ring shows where the brush has its full strength.
  for (const auto& [share, count] : {std::pair(1.0, 40), std::pair(1 - brush_.softness, 16)}) {
    std::vector<glm::dvec3> ring(count);
    for (int n = 0; n < count; ++n) {
      const double angle = 2 * std::numbers::pi * n / count;
      ring[n] = onGround(*editor.workspace.vertices(),
                         *middle + Point{std::cos(angle), std::sin(angle)} * (share * brush_.size / 2));
    }
    drawPath(viewport, ring, true, share == 1 ? overlayInk : IM_COL32(255, 255, 255, 120));
  }
}

void BrushTool::showOptions(Editor& editor) {
  constexpr std::size_t across = 4;
  const std::span<const BrushMode> modes = modesFor(paintsMask_);
  const auto columns = static_cast<float>(std::min(across, modes.size()));
  const float gap = ImGui::GetFontSize() / 5;
  const float width = (ImGui::GetContentRegionAvail().x - (columns - 1) * gap) / columns;
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, ImGui::GetStyle().FramePadding.y});
  for (std::size_t i = 0; i < modes.size(); ++i) {
    if (i % across > 0) ImGui::SameLine(0, gap);
    if (choiceButton(editor.places, modes[i].label, brush_.kind == modes[i].kind && brush_.inverts == modes[i].inverts,
                     width)) {
      brush_.kind = modes[i].kind;
      brush_.inverts = modes[i].inverts;
    }
    tooltip(modes[i].hint);
  }
  ImGui::PopStyleVar();
  const auto line = [&](const SettingInfo& info, double& value) {
    ImGui::PushID(&value);
    startLine(info);
    field(info, value);
    mark(editor.places, "brush " + std::string(info.key));
    ImGui::PopID();
  };
  line({"size", "The width of the brush; [ and ] change it", {1e-3, std::max(2 * terrainSide_, 1.0), "m"}},
       brush_.size);
  line({"strength", "How much each touch does", quantities::share}, brush_.strength);
  line({"softness", "How much of the brush fades out", quantities::share}, brush_.softness);
  ImGui::Separator();
}

std::string BrushTool::hint(const Editor& editor) const {
  if (paintsMask_ && !editor.document().selected()) return "Select the layer or the material that you want to paint.";
  const std::span<const BrushMode> modes = modesFor(paintsMask_);
  const auto mode = std::ranges::find_if(
      modes, [&](const BrushMode& each) { return each.kind == brush_.kind && each.inverts == brush_.inverts; });
  return mode->hint + std::string(" [ and ] size the brush. Alt-drag orbits.");
}

}  // namespace heightstack
