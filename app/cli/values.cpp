#include "app/cli/values.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <climits>
#include <cmath>

#include "app/raster/reader.hpp"

namespace heightstack {
namespace {

/// Parses a number. Returns NaN, which fails every comparison, unless the whole text is one number.
double numberIn(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" +"), text.size()));
  text = text.substr(0, text.find_last_not_of(' ') + 1);
  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size() && std::abs(number) <= maxMetres * 1e3 ? number : NAN;
}

std::array<double, 2> pairIn(std::string_view text, std::string_view separators) {
  const std::size_t split = text.find_first_of(separators);
  if (split == std::string_view::npos) return {NAN, NAN};
  return {numberIn(text.substr(0, split)), numberIn(text.substr(split + 1))};
}

std::array<Point, 2> cornersIn(std::string_view text) {
  const std::size_t middle = std::min(text.find(',', text.find(',') + 1), text.size());
  const auto [x0, y0] = pairIn(text.substr(0, middle), ",");
  const auto [x1, y1] = pairIn(text.substr(std::min(middle + 1, text.size())), ",");
  return {{{x0, y0}, {x1, y1}}};
}

bool isWhole(double number, int least, int most) {
  return number >= least && number <= most && number == std::floor(number);
}

void require(bool holds, const std::string& form) {
  if (!holds) throw UsageError(form);
}

}  // namespace

int parseCount(std::string_view text, int least) {
  const double count = numberIn(text);
  require(isWhole(count, least, INT_MAX), fmt::format("a whole number from {} up", least));
  return static_cast<int>(count);
}

Share parseShare(std::string_view text) {
  const auto [number, count] = pairIn(text, "/");
  require(isWhole(count, 1, INT_MAX) && isWhole(number, 1, static_cast<int>(count)),
          "I/N, with I from 1 to N, such as 3/8");
  return {static_cast<int>(number), static_cast<int>(count)};
}

double parsePositive(std::string_view text) {
  const double number = numberIn(text);
  require(number >= 1 / maxMetres && number <= maxMetres, "a number above zero");
  return number;
}

double parseArea(std::string_view text) {
  const double number = numberIn(text);
  require(number > 0 && number <= maxMetres * maxMetres, "square metres above zero");
  return number;
}

double parseHeight(std::string_view text) {
  require(std::abs(numberIn(text)) <= maxMetres, "a height in metres");
  return numberIn(text);
}

Section parseSection(std::string_view text) {
  const auto [from, to] = cornersIn(text);
  require(std::hypot(to.x - from.x, to.y - from.y) > 0,
          "X0,Y0,X1,Y1: two different points, in metres from the south-west sample");
  return {{from.x, from.y}, {to.x, to.y}};
}

double parseWithin(std::string_view text, double low, double high) {
  const double number = numberIn(text);
  require(number >= low && number <= high, fmt::format("a number from {:g} to {:g}", low, high));
  return number;
}

double parseCellSize(std::string_view text) {
  if (lowerCase(text) == "finest") return finestCellSize;
  require(numberIn(text) > 0, "metres above zero, or finest");
  return parsePositive(text);
}

GridBounds parseBounds(std::string_view text) {
  if (std::ranges::count(text, ',') != 3) return std::string(text);
  const auto [from, to] = cornersIn(text);
  const Box box = Box::between(from.x, from.y, to.x, to.y);
  require(!box.empty() && std::isfinite(from.y + to.y),
          "X0,Y0,X1,Y1 from west to east, with 190 for -170 past the antimeridian");
  return box;
}

Size parseSize(std::string_view text) {
  const auto [width, height] = pairIn(text, "xX");
  require(isWhole(width, 1, maxSide) && isWhole(height, 1, maxSide),
          fmt::format("WxH, such as 1025x1025, with sides from 1 to {}", maxSide));
  return {static_cast<int>(width), static_cast<int>(height)};
}

Range parseRange(std::string_view text) {
  const auto [low, high] = pairIn(text, ",");
  require(std::abs(low) <= maxMetres && std::abs(high) <= maxMetres && low != high,
          "LO,HI: two different heights in metres, such as 0,900");
  return {low, high};
}

Direction parseDirection(std::string_view text) {
  if (lowerCase(text) == "top") return fromTheTop;
  const auto [azimuth, elevation] = pairIn(text, ",");
  require(std::isfinite(azimuth) && elevation >= 0 && elevation <= 90,
          "AZIMUTH,ELEVATION in degrees, such as 315,45, with an elevation from 0 to 90");
  return {azimuth, elevation};
}

std::array<int, 2> parseCell(std::string_view text) {
  const auto [column, row] = pairIn(text, ",");
  require(isWhole(column, 0, INT_MAX) && isWhole(row, 0, INT_MAX), "COL,ROW, counted from 0 at the north-west");
  return {static_cast<int>(column), static_cast<int>(row)};
}

std::size_t parseBytes(std::string_view text) {
  const std::size_t split = std::min(text.find_first_not_of("0123456789. "), text.size());
  const std::string unit = lowerCase(text.substr(split));
  double multiple = unit.empty() || unit == "b" ? 1 : NAN;
  for (double power = 1024; const std::string prefix : {"k", "m", "g", "t"}) {
    if (unit == prefix || unit == prefix + "b" || unit == prefix + "ib") multiple = power;
    power *= 1024;
  }
  const double bytes = numberIn(text.substr(0, split)) * multiple;
  require(bytes >= 1 && bytes < 0x1p63, "a size such as 512M or 2G");
  return static_cast<std::size_t>(bytes);
}

}  // namespace heightstack
