#include "app/render/canvas.hpp"

#include <algorithm>

#include <cmath>
#include <glm/glm.hpp>

#include "app/render/typefaces.hpp"
#include "app/support/text.hpp"

namespace heightstack {
namespace {

struct Glyph {
  const stbtt_fontinfo* font;
  int index;
  float scale;
};

/// Calls `use` with each glyph and its start position, and returns the text's width. Both are in pixels.
template <class Use>
double forEachGlyph(std::string_view text, double size, Use use) {
  double pen = 0;
  for (const char32_t letter : lettersOf(text)) {
    const Typeface& typeface = typefaceFor(letter);
    const Glyph glyph{&typeface.font, stbtt_FindGlyphIndex(&typeface.font, static_cast<int>(letter)),
                      stbtt_ScaleForPixelHeight(&typeface.font, static_cast<float>(size) * typeface.sizeFactor())};
    use(glyph, pen);
    int advance = 0;
    stbtt_GetGlyphHMetrics(glyph.font, glyph.index, &advance, nullptr);
    pen += static_cast<double>(glyph.scale) * advance;
  }
  return pen;
}

}  // namespace

double widthOfText(std::string_view text, double size) {
  return forEachGlyph(text, size, [](const Glyph& /*glyph*/, double /*pen*/) {});
}

std::string fittedText(std::string_view text, double size, double width) {
  if (widthOfText(text, size) <= width) return std::string(text);
  std::size_t end = std::min<std::size_t>(text.size() - 1, 256);
  while (end > 0 && (continuesLetter(text[end]) || widthOfText(text.substr(0, end), size) + size > width)) --end;
  return std::string(text.substr(0, end)) + "…";
}

template <class Cover>
void Canvas::fill(glm::dvec2 low, glm::dvec2 high, glm::vec4 colour, Cover cover) {
  const auto within = [&](glm::dvec2 point) {
    return glm::ivec2(glm::clamp(point, glm::dvec2(place_.left, place_.top), glm::dvec2(place_.right, place_.bottom)));
  };
  const glm::ivec2 first = within(glm::floor(low));
  const glm::ivec2 end = within(glm::ceil(high));
  const auto field = Field<glm::u8vec4>::over(place_, pixels_.data());
  for (int y = first.y; y < end.y; ++y) {
    for (int x = first.x; x < end.x; ++x) {
      const float added = colour.a * static_cast<float>(std::clamp(cover(glm::dvec2(x + 0.5, y + 0.5)), 0.0, 1.0));
      if (!(added > 0)) continue;
      const glm::vec4 before = glm::vec4(*field.at(x, y)) / 255.0f;
      const float opacity = added + before.a * (1 - added);
      *field.at(x, y) =
          255.0f * glm::vec4(glm::mix(glm::vec3(before), glm::vec3(colour), added / opacity), opacity) + 0.5f;
    }
  }
}

void Canvas::box(glm::dvec2 low, glm::dvec2 high, glm::vec4 colour, double radius) {
  fill(low, high, colour, [&](glm::dvec2 pixel) {
    const glm::dvec2 overlap = glm::min(pixel + 0.5, high) - glm::max(pixel - 0.5, low);
    const glm::dvec2 pastCorner = glm::max(low + radius - pixel, pixel - high + radius);
    if (radius > 0 && pastCorner.x > 0 && pastCorner.y > 0) return radius + 0.5 - glm::length(pastCorner);
    return std::max(overlap.x, 0.0) * overlap.y;
  });
}

void Canvas::line(glm::dvec2 from, glm::dvec2 to, double width, glm::vec4 colour) {
  const glm::dvec2 run = to - from;
  fill(glm::min(from, to) - width, glm::max(from, to) + width, colour, [&](glm::dvec2 pixel) {
    const double share = std::clamp(glm::dot(pixel - from, run) / std::max(glm::dot(run, run), 1e-9), 0.0, 1.0);
    return width / 2 + 0.5 - glm::distance(pixel, from + share * run);
  });
}

void Canvas::triangle(glm::dvec2 a, glm::dvec2 b, glm::dvec2 c, glm::vec4 colour) {
  const auto leftOf = [](glm::dvec2 from, glm::dvec2 to, glm::dvec2 point) {
    return glm::determinant(glm::dmat2(glm::normalize(to - from), point - from));
  };
  if (leftOf(a, b, c) < 0) std::swap(b, c);
  fill(glm::min(a, glm::min(b, c)) - 0.5, glm::max(a, glm::max(b, c)) + 0.5, colour, [&](glm::dvec2 pixel) {
    return 0.5 + std::min({leftOf(a, b, pixel), leftOf(b, c, pixel), leftOf(c, a, pixel)});
  });
}

void Canvas::text(std::string_view utf8, glm::dvec2 at, double size, glm::vec4 colour, double anchor) {
  const double left = at.x - anchor * widthOfText(utf8, size);
  const double baseline = std::round(at.y + 0.3 * size);
  forEachGlyph(utf8, size, [&](const Glyph& drawn, double pen) {
    const auto [font, glyph, scale] = drawn;
    const double x = left + pen;
    const auto shift = static_cast<float>(x - std::floor(x));
    Rect glyphBox;
    stbtt_GetGlyphBitmapBoxSubpixel(font, glyph, scale, scale, shift, 0, &glyphBox.left, &glyphBox.top, &glyphBox.right,
                                    &glyphBox.bottom);
    if (glyphBox.empty()) return;
    const auto [width, height] = glyphBox.size();
    std::vector<unsigned char> cover(glyphBox.size().cells());
    stbtt_MakeGlyphBitmapSubpixel(font, cover.data(), width, height, width, scale, scale, shift, 0, glyph);
    const glm::dvec2 corner(std::floor(x) + glyphBox.left, baseline + glyphBox.top);
    fill(corner, corner + glm::dvec2(width, height), colour, [&, pitch = width](glm::dvec2 pixel) {
      const glm::ivec2 own = pixel - corner;
      return cover[own.y * pitch + own.x] / 255.0;
    });
  });
}

void Canvas::layOver(const Picture& picture) const {
  const Rect both = place_.within(Rect::of(picture.size()));
  const auto field = Field<const glm::u8vec4>::over(place_, pixels_.data());
  for (int y = both.top; y < both.bottom; ++y) {
    for (int x = both.left; x < both.right; ++x) {
      const glm::u8vec4 over = *field.at(x, y);
      std::uint8_t* under = picture.pixel(x, y);
      for (int i = 0; i < Picture::channels; ++i) under[i] = (over[i] * over.a + under[i] * (255 - over.a) + 127) / 255;
    }
  }
}

}  // namespace heightstack
