#include "app/render/annotations.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <glm/glm.hpp>

#include "app/render/overlay_panel.hpp"
#include "app/render/section_plot.hpp"

namespace heightstack {
namespace {

/// Returns the notes under the legend, which a reader needs in order to measure from the picture.
std::vector<std::string> legendNotes(const Scene& scene, const RenderStyle& style) {
  std::vector<std::string> notes;
  if (scene.colouring(style) == Colouring::thickness) {
    notes.push_back("Adds " + describeVolume(scene.layerMap()->earthworks().added));
    notes.push_back("Removes " + describeVolume(scene.layerMap()->earthworks().removed));
  }
  if (style.contours)
    notes.push_back("Contours every " + overlayPanel::length(contourIntervalOf(style, scene.heights())));
  if (style.water) notes.push_back(fmt::format("Water at {} m", overlayPanel::number(*style.water)));
  if (style.exaggeration != 1) notes.push_back(fmt::format("Heights exaggerated {:.4g} ×", style.exaggeration));
  return notes;
}

std::string legendTitle(const Scene& scene, const RenderStyle& style) {
  if (!LayerMap::shows(scene.colouring(style))) return style.colouring == Colouring::slope ? "Slope" : "Height";
  return (style.colouring == Colouring::mask ? "Weight of " : "Thickness of ") +
         scene.layers->keyOf(scene.layerMap()->layer()).name;
}

void paintScale(Canvas& canvas, const ColourScale& scale, glm::dvec2 corner, double width, double em) {
  const Range shown = scale.shown;
  corner = glm::round(corner);
  const double bottom = corner.y + std::round(0.6 * em);
  for (int x = 0; x < width; ++x) {
    const glm::vec4 colour(scale.colourAt(glm::mix(shown.low, shown.high, (x + 0.5) / width)), 1);
    canvas.box({corner.x + x, corner.y}, {corner.x + x + 1, bottom}, colour);
  }
  const double size = 0.8 * em;
  double labelWidth = 1.9 * em;
  for (const double tick : overlayPanel::ticksIn(shown, width / labelWidth))
    labelWidth = std::max(labelWidth, widthOfText(overlayPanel::number(tick), size) + 0.6 * em);
  for (const double tick : overlayPanel::ticksIn(shown, width / labelWidth)) {
    const double x = corner.x + width * (tick - shown.low) / (shown.high - shown.low);
    const double half = widthOfText(overlayPanel::number(tick), size) / 2 - 0.5 * em;
    canvas.line({x, bottom + 0.05 * em}, {x, bottom + 0.22 * em}, em / 16, overlayPanel::faintInk);
    canvas.text(overlayPanel::number(tick),
                {std::clamp(x, corner.x + half, corner.x + width - half), bottom + 0.8 * em}, size,
                overlayPanel::faintInk, 0.5);
  }
}

std::optional<Canvas> legendOf(const Scene& scene, const RenderView& renderView) {
  const bool isCovered = scene.drape != nullptr && scene.drape->isOpaque();
  const std::optional<ColourScale> scale = isCovered ? std::nullopt : scene.colourScale(renderView.style);
  const std::vector<std::string> notes = legendNotes(scene, renderView.style);
  if (!scale && notes.empty()) return std::nullopt;
  const double em = renderView.textSize;
  const double width = 13 * em;
  const glm::dvec2 size(width + 1.6 * em, em * ((scale ? 4.1 : 0.9) + 1.1 * static_cast<double>(notes.size())));
  glm::dvec2 pen(0.8 * em);
  Canvas canvas = overlayPanel::backing(pen, size, em);
  pen += glm::dvec2(0.8, 1) * em;
  if (scale) {
    canvas.text(fittedText(legendTitle(scene, renderView.style), 0.9 * em, width - 1.5 * em), pen, 0.9 * em,
                overlayPanel::ink);
    canvas.text(scale->unit, pen + glm::dvec2(width, 0), 0.8 * em, overlayPanel::faintInk, 1);
    paintScale(canvas, *scale, pen + glm::dvec2(0, 0.75 * em), std::round(width), em);
    pen.y += 3.3 * em;
  }
  for (const std::string& note : notes) {
    canvas.text(fittedText(note, 0.8 * em, width), pen, 0.8 * em, overlayPanel::faintInk);
    pen.y += 1.1 * em;
  }
  return canvas;
}

/// Draws the key to the layers, with the top layer first.
Canvas keyOf(const std::vector<LayerKey>& keys, const RenderView& renderView) {
  const double em = renderView.textSize;
  const double size = 0.85 * em;
  const auto maxRows =
      static_cast<std::size_t>(std::clamp((renderView.terrainArea().bottom / em - 12) / 1.15, 2.0, 12.0));
  std::vector<LayerKey> rows(keys.rbegin(), keys.rend());
  std::erase_if(rows, [](const LayerKey& key) { return key.isNested; });
  const std::size_t count = rows.size();
  const bool isCutShort = count > maxRows;
  if (isCutShort) {
    rows.resize(maxRows);
    rows.back().name = fmt::format("and {} more", count - maxRows + 1);
  }
  double width = 0;
  for (LayerKey& row : rows) {
    row.name = fittedText(row.name, size, 12 * em);
    width = std::max(width, widthOfText(row.name, size));
  }
  const double height = em * (0.9 + 1.15 * static_cast<double>(rows.size()));
  glm::dvec2 pen(0.8 * em, renderView.terrainArea().bottom - 0.8 * em - height);
  Canvas canvas = overlayPanel::backing(pen, {width + 2.9 * em, height}, em);
  pen += glm::dvec2(1.2, 1.03) * em;
  for (const LayerKey& row : rows) {
    const bool isLayer = !isCutShort || &row != &rows.back();
    if (isLayer) canvas.box(pen - 0.37 * em, pen + 0.37 * em, {row.colour, 1}, 0.15 * em);
    canvas.text(row.name, pen + glm::dvec2(0.85 * em, 0), size, isLayer ? overlayPanel::ink : overlayPanel::faintInk);
    pen.y += 1.15 * em;
  }
  return canvas;
}

/// Adds the section plot, and the labels A and B where the section ends on the terrain.
void addSection(std::vector<Canvas>& panels, const Scene& scene, const RenderView& renderView) {
  const std::optional<Cut> cut = Cut::of(renderView.style.section, scene.vertices->grid());
  if (!cut || !scene.layers || scene.layers->profile().empty()) return;
  const double em = renderView.textSize;
  const auto addLetter = [&](const char* letter, double metres, float height) {
    const double z = std::isnan(height) ? scene.heights().low : height;
    const std::optional<glm::dvec2> pixel =
        renderView.lens(scene).pixelOf({cut->at(metres), z * renderView.style.exaggeration});
    if (!pixel || pixel->x < 0 || pixel->x > renderView.size.width || pixel->y < 0 ||
        pixel->y > renderView.terrainArea().bottom)
      return;
    const glm::dvec2 middle = glm::clamp(*pixel - glm::dvec2(0, em), glm::dvec2(0.7 * em),
                                         glm::dvec2(renderView.size.width, renderView.size.height) - 0.7 * em);
    panels.push_back(overlayPanel::backing(middle - 0.65 * em, glm::dvec2(1.3 * em), em));
    panels.back().text(letter, middle, 0.9 * em, overlayPanel::ink, 0.5);
  };
  addLetter("A", cut->plotted.low, scene.layers->profile().back().front());
  addLetter("B", cut->plotted.high, scene.layers->profile().back().back());
  const auto margin = static_cast<int>(0.8 * em);
  const Rect place{margin, renderView.terrainArea().bottom, renderView.size.width - margin,
                   renderView.size.height - margin};
  panels.push_back(plotSection(*scene.layers, *cut, place, em));
}

Canvas compassOf(const Scene& scene, const RenderView& renderView) {
  const double em = renderView.textSize;
  const glm::dvec2 size(11.6 * em, 3.6 * em);
  const glm::dvec2 corner(renderView.size.width - 0.8 * em - size.x, 0.8 * em);
  Canvas canvas = overlayPanel::backing(corner, size, em);

  const ScaleBar bar = scaleBarOf(scene, renderView);
  const glm::dvec2 middle = corner + glm::dvec2(4.2, 2.4) * em;
  const glm::dvec2 half(bar.pixels / 2, 0);
  canvas.line(middle - half, middle + half, em / 10, overlayPanel::ink);
  for (const glm::dvec2 end : {middle - half, middle + half}) {
    canvas.line(end, end - glm::dvec2(0, 0.35 * em), em / 10, overlayPanel::ink);
  }
  canvas.text(overlayPanel::length(bar.metres), middle - glm::dvec2(0, em), 0.9 * em, overlayPanel::ink, 0.5);

  const glm::dvec3 right = renderView.camera.axes()[0];
  const glm::dvec2 gridNorth(right.y, -right.x);
  const glm::dvec2 gridEast(right.x, right.y);
  const glm::dvec2 north = em * (std::cos(scene.trueNorth) * gridNorth + std::sin(scene.trueNorth) * gridEast);
  const glm::dvec2 east(-north.y, north.x);
  const glm::dvec2 hub = corner + glm::dvec2(9.7, 1.8) * em;
  const glm::dvec2 tip = hub + 0.45 * north;
  const glm::dvec2 notch = hub - 0.7 * north;
  canvas.triangle(tip, hub - 1.15 * north - 0.55 * east, notch, overlayPanel::ink);
  canvas.triangle(tip, hub - 1.15 * north + 0.55 * east, notch, overlayPanel::faintInk);
  canvas.text("N", hub + 1.05 * north, 0.9 * em, overlayPanel::ink, 0.5);
  return canvas;
}

}  // namespace

ScaleBar scaleBarOf(const Scene& scene, const RenderView& renderView) {
  const double pixel = renderView.lens(scene).pixelSpan(renderView.camera.distance());
  const double metres = roundNumberUpTo(6.8 * renderView.textSize * pixel);
  return {metres, metres / pixel};
}

std::vector<Canvas> annotationsOf(const Scene& scene, const RenderView& renderView) {
  if (!renderView.isAnnotated() || scene.heights().empty()) return {};
  std::vector<Canvas> panels;
  addSection(panels, scene, renderView);
  const bool showsLayers =
      !renderView.camera.isTopView() || renderView.style.section || renderView.style.colouring == Colouring::layer;
  if (renderView.hasKey && scene.colouring(renderView.style) == Colouring::materials && !renderView.style.section) {
    panels.push_back(keyOf(scene.layers->materials(), renderView));
  } else if (renderView.hasKey && scene.strata() && showsLayers) {
    panels.push_back(keyOf(scene.layers->keys(), renderView));
  }
  panels.push_back(compassOf(scene, renderView));
  if (std::optional<Canvas> legend = legendOf(scene, renderView)) panels.push_back(std::move(*legend));
  return panels;
}

}  // namespace heightstack
