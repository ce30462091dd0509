#include "app/io/formats/xyz_points.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "app/support/errors.hpp"
#include "app/support/text.hpp"

namespace heightstack {
namespace {

void split(std::string_view line, bool atCommas, std::vector<std::string_view>& fields) {
  const auto separates = [=](char letter) {
    return static_cast<unsigned char>(letter) <= ' ' || letter == ';' || letter == '"' || (atCommas && letter == ',');
  };
  fields.clear();
  for (std::size_t at = 0; at < line.size(); ++at) {
    const std::size_t start = at;
    while (at < line.size() && !separates(line[at])) ++at;
    if (at > start) fields.push_back(line.substr(start, at - start));
  }
}

/// Commas are decimal commas if the line has three fields without them, and none lies at the edge of a field.
bool commasSeparateIn(std::string_view line) {
  std::vector<std::string_view> fields;
  split(line, false, fields);
  return fields.size() < 3 ||
         std::ranges::any_of(
             fields, [](std::string_view field) { return field.front() == ',' || field.back() == ','; });
}

bool isNumeric(std::string_view field) {
  const std::string lower = lowerCase(field);
  return lower == "nan" || (lower.find_first_not_of("0123456789+-.,e") == std::string::npos &&
                            lower.find_first_of("0123456789") != std::string::npos);
}

bool startsWithPoint(std::string_view line) {
  std::vector<std::string_view> fields;
  split(line, commasSeparateIn(line), fields);
  return fields.size() >= 3 && isNumeric(fields[0]) && isNumeric(fields[1]);
}

/// Returns the columns of x, y and z. They are the first three unless the header names both coordinates.
std::array<std::size_t, 3> columnsNamedIn(const std::string& header) {
  std::vector<std::string_view> names;
  split(std::string_view(header).substr(std::min(header.find_first_not_of("/ "), header.size())), true, names);
  std::erase_if(names, [](std::string_view name) { return name.starts_with('(') || name.starts_with('['); });
  const auto columnOf = [&](std::string_view prefixes) -> std::size_t {
    const auto matches = [&](std::string_view name) {
      return std::ranges::any_of(wordsIn(prefixes), [&](std::string_view prefix) { return name.starts_with(prefix); });
    };
    return std::ranges::find_if(names, matches) - names.begin();
  };
  const std::size_t x = columnOf("x lon east");
  const std::size_t y = columnOf("y lat north");
  if (std::max(x, y) == names.size()) return {0, 1, 2};
  const std::size_t z = columnOf("z alt elev height");
  return {x, y, z < names.size() ? z : std::max(x, y) + 1};
}

}  // namespace

XyzParser::XyzParser(const std::filesystem::path& path, ByteStream stream) : lines_(path, std::move(stream), true) {
  std::string_view line = lines_.nextLine();
  if (!startsWithPoint(line)) {
    columns_ = columnsNamedIn(lowerCase(line));
    line = lines_.nextLine();
  }
  if (!startsWithPoint(line)) throw NotAHeightmap(path, "its lines are not the x, y and z of points");
  commasSeparate_ = commasSeparateIn(line);
  lines_.unread();
}

std::optional<XyzPoint> XyzParser::next() {
  const std::string_view line = lines_.nextLine();
  if (line.empty()) return std::nullopt;
  split(line, commasSeparate_, fields_);
  if (fields_.size() <= std::ranges::max(columns_)) fail("it lacks its x, y or z; the file may be truncated");
  const XyzPoint point{lines_.numberIn<double>(fields_[columns_[0]]), lines_.numberIn<double>(fields_[columns_[1]]),
                       lines_.numberIn<float>(fields_[columns_[2]])};
  if (!(std::abs(point.x) + std::abs(point.y) < 1e15)) fail("its x or y is no coordinate");
  return point;
}

std::size_t countOfNumbersIn(std::string_view line) {
  std::vector<std::string_view> fields;
  split(line, commasSeparateIn(line), fields);
  return std::ranges::all_of(fields, isNumeric) ? fields.size() : 0;
}

}  // namespace heightstack
