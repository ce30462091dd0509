// A small RGBA image that is painted on the CPU and blended over the picture of the terrain.
#pragma once

#include <glm/ext/vector_uint4_sized.hpp>
#include <glm/vec2.hpp>
#include <glm/vec4.hpp>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "app/io/picture.hpp"

namespace heightstack {

/// Returns the width in pixels of UTF-8 text whose font size is `size` pixels.
double widthOfText(std::string_view text, double size);
/// Returns the text, shortened with an ellipsis if it is wider than `width`.
std::string fittedText(std::string_view text, double size, double width);

/// Coordinates are pixels of the whole picture. Colours are sRGB with alpha. Edges are anti-aliased.
class Canvas {
 public:
  explicit Canvas(Rect place) : place_(place), pixels_(place.size().cells(), glm::u8vec4(0)) {}

  void box(glm::dvec2 low, glm::dvec2 high, glm::vec4 colour, double radius = 0);
  void line(glm::dvec2 from, glm::dvec2 to, double width, glm::vec4 colour);
  void triangle(glm::dvec2 a, glm::dvec2 b, glm::dvec2 c, glm::vec4 colour);
  /// Draws text centred vertically on `at`. `anchor` is 0 to align it left, 0.5 to centre it, or 1 to align it right.
  void text(std::string_view utf8, glm::dvec2 at, double size, glm::vec4 colour, double anchor = 0);

  Rect place() const { return place_; }
  /// Returns the pixels, with the top row first.
  std::span<const glm::u8vec4> pixels() const { return pixels_; }
  void layOver(const Picture& picture) const;

 private:
  /// Blends a colour into a rectangle. `cover` maps the centre of a pixel to the fraction of it that is covered.
  template <class Cover>
  void fill(glm::dvec2 low, glm::dvec2 high, glm::vec4 colour, Cover cover);

  Rect place_;
  std::vector<glm::u8vec4> pixels_;
};

}  // namespace heightstack
