#include "app/render/annotations.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <glm/glm.hpp>

#include "app/render/card.hpp"
#include "app/render/section_plot.hpp"

namespace heightstack {
namespace {

/// What else a reader needs in order to measure from the picture.
std::vector<std::string> remarksOn(const Subject& subject, const Look& look) {
  std::vector<std::string> remarks;
  if (subject.colouring(look) == Colouring::thickness) {
    remarks.push_back("Adds " + describeVolume(subject.layerMap()->earthworks().added));
    remarks.push_back("Removes " + describeVolume(subject.layerMap()->earthworks().removed));
  }
  if (look.contours) remarks.push_back("Contours every " + card::length(contourIntervalOf(look, subject.heights())));
  if (look.water) remarks.push_back(fmt::format("Water at {} m", card::number(*look.water)));
  if (look.exaggeration != 1) remarks.push_back(fmt::format("Heights exaggerated {:.4g} ×", look.exaggeration));
  return remarks;
}

std::string legendTitle(const Subject& subject, const Look& look) {
  if (look.colouring != Colouring::thickness) return look.colouring == Colouring::slope ? "Slope" : "Height";
  return "Thickness of " + subject.layers->keys()[subject.layerMap()->thicknessOf().value_or(0)].name;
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
  for (const double tick : card::ticksIn(shown, width / labelWidth))
    labelWidth = std::max(labelWidth, widthOfText(card::number(tick), size) + 0.6 * em);
  for (const double tick : card::ticksIn(shown, width / labelWidth)) {
    const double x = corner.x + width * (tick - shown.low) / (shown.high - shown.low);
    const double half = widthOfText(card::number(tick), size) / 2 - 0.5 * em;
    canvas.line({x, bottom + 0.05 * em}, {x, bottom + 0.22 * em}, em / 16, card::faintInk);
    canvas.text(card::number(tick), {std::clamp(x, corner.x + half, corner.x + width - half), bottom + 0.8 * em}, size,
                card::faintInk, 0.5);
  }
}

std::optional<Canvas> legendOf(const Subject& subject, const Shot& shot) {
  const bool isCovered = subject.drape != nullptr && subject.drape->isOpaque();
  const std::optional<ColourScale> scale = isCovered ? std::nullopt : subject.colourScale(shot.look);
  const std::vector<std::string> remarks = remarksOn(subject, shot.look);
  if (!scale && remarks.empty()) return std::nullopt;
  const double em = shot.textSize;
  const double width = 13 * em;
  const glm::dvec2 size(width + 1.6 * em, em * ((scale ? 4.1 : 0.9) + 1.1 * static_cast<double>(remarks.size())));
  glm::dvec2 pen(0.8 * em);
  Canvas canvas = card::backing(pen, size, em);
  pen += glm::dvec2(0.8, 1) * em;
  if (scale) {
    canvas.text(fittedText(legendTitle(subject, shot.look), 0.9 * em, width - 1.5 * em), pen, 0.9 * em, card::ink);
    canvas.text(scale->unit, pen + glm::dvec2(width, 0), 0.8 * em, card::faintInk, 1);
    paintScale(canvas, *scale, pen + glm::dvec2(0, 0.75 * em), std::round(width), em);
    pen.y += 3.3 * em;
  }
  for (const std::string& remark : remarks) {
    canvas.text(fittedText(remark, 0.8 * em, width), pen, 0.8 * em, card::faintInk);
    pen.y += 1.1 * em;
  }
  return canvas;
}

/// Top first, as they lie.
Canvas keyOf(const std::vector<LayerKey>& keys, const Shot& shot) {
  const double em = shot.textSize;
  const double size = 0.85 * em;
  const auto room = static_cast<std::size_t>(std::clamp((shot.stage().bottom / em - 12) / 1.15, 2.0, 12.0));
  std::vector<LayerKey> rows(keys.rbegin(), keys.rend());
  const bool isCutShort = rows.size() > room;
  if (isCutShort) {
    rows.resize(room);
    rows.back().name = fmt::format("and {} more", keys.size() - room + 1);
  }
  double width = 0;
  for (LayerKey& row : rows) {
    row.name = fittedText(row.name, size, 12 * em);
    width = std::max(width, widthOfText(row.name, size));
  }
  const double height = em * (0.9 + 1.15 * static_cast<double>(rows.size()));
  glm::dvec2 pen(0.8 * em, shot.stage().bottom - 0.8 * em - height);
  Canvas canvas = card::backing(pen, {width + 2.9 * em, height}, em);
  pen += glm::dvec2(1.2, 1.03) * em;
  for (const LayerKey& row : rows) {
    const bool isLayer = !isCutShort || &row != &rows.back();
    if (isLayer) canvas.box(pen - 0.37 * em, pen + 0.37 * em, {row.colour, 1}, 0.15 * em);
    canvas.text(row.name, pen + glm::dvec2(0.85 * em, 0), size, isLayer ? card::ink : card::faintInk);
    pen.y += 1.15 * em;
  }
  return canvas;
}

/// The plot, and the letters of its ends where they lie on the terrain.
void addSection(std::vector<Canvas>& cards, const Subject& subject, const Shot& shot) {
  const std::optional<Cut> cut = Cut::of(shot.look.section, subject.vertices->grid());
  if (!cut || !subject.layers || subject.layers->profile().empty()) return;
  const double em = shot.textSize;
  const auto addLetter = [&](const char* letter, double metres, float height) {
    const double z = std::isnan(height) ? subject.heights().low : height;
    const std::optional<glm::dvec2> pixel = shot.lens(subject).pixelOf({cut->at(metres), z * shot.look.exaggeration});
    if (!pixel || pixel->x < 0 || pixel->x > shot.size.width || pixel->y < 0 || pixel->y > shot.stage().bottom) return;
    const glm::dvec2 middle = glm::clamp(*pixel - glm::dvec2(0, em), glm::dvec2(0.7 * em),
                                         glm::dvec2(shot.size.width, shot.size.height) - 0.7 * em);
    cards.push_back(card::backing(middle - 0.65 * em, glm::dvec2(1.3 * em), em));
    cards.back().text(letter, middle, 0.9 * em, card::ink, 0.5);
  };
  addLetter("A", cut->plotted.low, subject.layers->profile().back().front());
  addLetter("B", cut->plotted.high, subject.layers->profile().back().back());
  const auto margin = static_cast<int>(0.8 * em);
  const Rect place{margin, shot.stage().bottom, shot.size.width - margin, shot.size.height - margin};
  cards.push_back(plotSection(*subject.layers, *cut, place, em));
}

Canvas compassOf(const Subject& subject, const Shot& shot) {
  const double em = shot.textSize;
  const glm::dvec2 size(11.6 * em, 3.6 * em);
  const glm::dvec2 corner(shot.size.width - 0.8 * em - size.x, 0.8 * em);
  Canvas canvas = card::backing(corner, size, em);

  const ScaleBar bar = scaleBarOf(subject, shot);
  const glm::dvec2 middle = corner + glm::dvec2(4.2, 2.4) * em;
  const glm::dvec2 half(bar.pixels / 2, 0);
  canvas.line(middle - half, middle + half, em / 10, card::ink);
  for (const glm::dvec2 end : {middle - half, middle + half}) {
    canvas.line(end, end - glm::dvec2(0, 0.35 * em), em / 10, card::ink);
  }
  canvas.text(card::length(bar.metres), middle - glm::dvec2(0, em), 0.9 * em, card::ink, 0.5);

  const glm::dvec3 right = shot.camera.axes()[0];
  const glm::dvec2 gridNorth(right.y, -right.x);
  const glm::dvec2 gridEast(right.x, right.y);
  const glm::dvec2 north = em * (std::cos(subject.trueNorth) * gridNorth + std::sin(subject.trueNorth) * gridEast);
  const glm::dvec2 east(-north.y, north.x);
  const glm::dvec2 hub = corner + glm::dvec2(9.7, 1.8) * em;
  const glm::dvec2 tip = hub + 0.45 * north;
  const glm::dvec2 notch = hub - 0.7 * north;
  canvas.triangle(tip, hub - 1.15 * north - 0.55 * east, notch, card::ink);
  canvas.triangle(tip, hub - 1.15 * north + 0.55 * east, notch, card::faintInk);
  canvas.text("N", hub + 1.05 * north, 0.9 * em, card::ink, 0.5);
  return canvas;
}

}  // namespace

ScaleBar scaleBarOf(const Subject& subject, const Shot& shot) {
  const double pixel = shot.lens(subject).pixelSpan(shot.camera.distance());
  const double metres = roundNumberUpTo(6.8 * shot.textSize * pixel);
  return {metres, metres / pixel};
}

std::vector<Canvas> annotationsOf(const Subject& subject, const Shot& shot) {
  if (!shot.isAnnotated() || subject.heights().empty()) return {};
  std::vector<Canvas> cards;
  addSection(cards, subject, shot);
  const bool showsLayers = !shot.camera.isTopView() || shot.look.section || shot.look.colouring == Colouring::layer;
  if (subject.strata() && showsLayers && shot.hasKey) cards.push_back(keyOf(subject.layers->keys(), shot));
  cards.push_back(compassOf(subject, shot));
  if (std::optional<Canvas> legend = legendOf(subject, shot)) cards.push_back(std::move(*legend));
  return cards;
}

}  // namespace heightstack
