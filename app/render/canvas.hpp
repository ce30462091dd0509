// A small picture with transparency, painted on the CPU, to lay over the terrain's.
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

/// The font file of the window and of pictures.
std::string_view typeface();

/// Of UTF-8 text in letters `size` pixels high.
double widthOfText(std::string_view text, double size);
/// Cut short with an ellipsis if it is wider.
std::string fittedText(std::string_view text, double size, double width);

/// Points are in the pixels of the larger picture. Colours are sRGB and opacity. Edges are anti-aliased.
class Canvas {
 public:
  explicit Canvas(Rect place) : place_(place), pixels_(place.size().cells(), glm::u8vec4(0)) {}

  void box(glm::dvec2 low, glm::dvec2 high, glm::vec4 colour, double radius = 0);
  void line(glm::dvec2 from, glm::dvec2 to, double width, glm::vec4 colour);
  void triangle(glm::dvec2 a, glm::dvec2 b, glm::dvec2 c, glm::vec4 colour);
  /// `at` is halfway up the capitals, and `anchor` of the way along the text.
  void text(std::string_view words, glm::dvec2 at, double size, glm::vec4 colour, double anchor = 0);

  Rect place() const { return place_; }
  /// Top row first.
  std::span<const glm::u8vec4> pixels() const { return pixels_; }
  void layOver(const Picture& picture) const;

 private:
  /// `cover` gives the share of a pixel that is covered, from its centre.
  template <class Cover>
  void fill(glm::dvec2 low, glm::dvec2 high, glm::vec4 colour, Cover cover);

  Rect place_;
  std::vector<glm::u8vec4> pixels_;
};

}  // namespace heightstack
