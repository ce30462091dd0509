// Converts TOML values to settings, for the stack file's reader and for overrides.
#pragma once

#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "app/stack/settings.hpp"
#include "app/support/errors.hpp"
#include "app/support/paths.hpp"
#include "app/support/system.hpp"

namespace heightstack {

/// Returns the keys of the given types of filter, or by default of all types.
inline std::vector<std::string_view> filterKeys(const std::vector<AnyFilter>& filters = everyFilter()) {
  std::vector<std::string_view> keys{"type"};
  for (const AnyFilter& filter : filters)
    std::visit([&]<class Type>(const Type& /*any*/) { std::ranges::copy(keysIn<Type>(), std::back_inserter(keys)); },
               filter);
  return keys;
}

/// Returns where a key belongs, for reporting a valid key in the wrong table.
inline std::string expectedTableOf(std::string_view key) {
  const std::pair<std::vector<std::string_view>, const char*> homes[] = {
      {keysIn<LayerSettings>(), "under a [[layer]]"},
      {keysIn<Placement>(), "in a layer's place = { }"},
      {keysIn<Noise>(), "in a layer's noise = { }"},
      {keysIn<MaskSettings>(), "in a layer's mask = { }"},
      {filterKeys(), "in a layer's filter = { }"},
      {keysIn<Stack>(), "above the first [[layer]]"},
      {keysIn<OutputSettings>(), "under an [[output]]"},
      {keysIn<Shape>(), "in a layer's shape = { }"},
      {keysIn<Scatter>(), "in a layer's scatter = { }"},
      {keysIn<ViewSettings>(), "under [view]"},
      {{"device", "memory", "threads", "exclude"}, "on the command line"}};
  for (const auto& [keys, home] : homes) {
    if (std::ranges::contains(keys, key)) return home;
  }
  return {};
}

class ValueReader {
 public:
  /// Errors begin with `origin`, and with the line if it `hasLines`. Paths are relative to `folder`.
  ValueReader(std::string origin, bool hasLines, std::filesystem::path folder)
      : origin_(std::move(origin)), hasLines_(hasLines), folder_(std::move(folder)) {}

  const std::filesystem::path& folder() const { return folder_; }
  std::string placeOf(const toml::source_region& where) const {
    return hasLines_ ? fmt::format("{}:{}", origin_, where.begin.line) : origin_;
  }
  [[noreturn]] void fail(const toml::source_region& where, const std::string& cause) const {
    throw FileError(placeOf(where), cause);
  }

  void checkKeys(const toml::table& table, const std::vector<std::string_view>& known) const {
    for (const auto& [key, node] : table) {
      if (std::ranges::contains(known, key.str())) continue;
      const std::string home = expectedTableOf(key.str());
      fail(key.source(),
           fmt::format(R"(unknown key "{}"; {}the nearest known key is "{}")", key.str(),
                       home.empty() ? "" : "it belongs " + home + ", and here ", nearestTo(key.str(), known)));
    }
  }

  /// Settings that the table leaves out keep their values.
  template <HasSettings Owner>
  void fill(const toml::table& table, Owner& owner) const {
    fill(table, owner, table.source());
  }
  template <HasSettings Owner>
  void fill(const toml::table& table, Owner& owner, const toml::source_region& where) const {
    forEachSetting(
        [&](const SettingInfo& info, auto& value) {
          const toml::node* node = table.get(info.key);
          if (node != nullptr) this->read(*node, info, value);
          if (node == nullptr && info.required) fail(where, fmt::format("\"{}\" is missing", info.key));
        },
        owner);
  }

 private:
  using Info = const SettingInfo&;
  using Node = const toml::node&;

  [[noreturn]] void expected(Node node, Info info, const std::string& form) const {
    const bool isQuotedNumber = node.is_string() && form.contains("number");
    fail(node.source(),
         fmt::format("\"{}\" must be {}{}", info.key, form, isQuotedNumber ? ", with no quotes or unit" : ""));
  }

  static std::string limitsOf(const Quantity& quantity) {
    return fmt::format(" from {:.10g} to {:.10g}", quantity.low, quantity.high);
  }

  static std::optional<double> numberIn(Node node, const Quantity& quantity, bool whole = false) {
    const double number =
        node.is_integer() ? static_cast<double>(node.value_or<std::int64_t>(0)) : node.value_or<double>(NAN);
    const bool fits = node.is_number() && number >= quantity.low && number <= quantity.high;
    return fits && (!whole || number == std::floor(number)) ? std::optional(number) : std::nullopt;
  }

  template <std::size_t Count>
  std::array<double, Count> numbersIn(Node node, Info info, const char* form, bool whole = false) const {
    std::array<double, Count> numbers{};
    const toml::array* list = node.as_array();
    for (std::size_t i = 0; i < Count; ++i) {
      const auto number = list && list->size() == Count ? numberIn((*list)[i], info.quantity, whole) : std::nullopt;
      if (!number)
        expected(node, info, fmt::format("{}: {}numbers{}", form, whole ? "whole " : "", limitsOf(info.quantity)));
      numbers[i] = *number;
    }
    return numbers;
  }

  void read(Node node, Info info, double& value) const {
    const std::string_view word = info.quantity.wordForZero;
    const bool isWord = !word.empty() && lowerCase(node.value_or("")) == word;
    const std::optional<double> number = isWord ? 0 : numberIn(node, info.quantity);
    if (!number) {
      expected(node, info,
               (word.empty() ? "" : fmt::format("\"{}\", or ", word)) + "a number" + limitsOf(info.quantity));
    }
    value = *number;
  }
  void read(Node node, Info info, int& value) const {
    const std::optional<double> number = numberIn(node, info.quantity, true);
    if (!number) expected(node, info, "a whole number" + limitsOf(info.quantity));
    value = static_cast<int>(*number);
  }
  void read(Node node, Info info, bool& value) const {
    if (!node.is_boolean()) expected(node, info, "true or false, with no quotes");
    value = node.value_or(false);
  }
  void read(Node node, Info info, std::string& value) const {
    if (!node.is_string()) expected(node, info, "text in quotes");
    value = node.value_or(std::string());
  }
  void read(Node node, Info info, Range& value) const {
    const auto [low, high] = numbersIn<2>(node, info, "[LOW, HIGH]");
    value = {low, high};
  }
  void read(Node node, Info info, Size& value) const {
    const auto [width, height] = numbersIn<2>(node, info, "[COLUMNS, ROWS]", true);
    value = {static_cast<int>(width), static_cast<int>(height)};
  }
  void read(Node node, Info info, Extent& value) const {
    value = {};
    if (!node.is_array()) return read(node, info, value.length);
    const auto [eastWest, northSouth] = numbersIn<2>(node, info, "one length, or [EAST_WEST, NORTH_SOUTH]");
    value = {eastWest, northSouth};
  }
  void read(Node node, Info info, GridBounds& value) const {
    if (node.is_string()) return read(node, info, value.emplace<std::string>());
    const auto [x0, y0, x1, y1] =
        numbersIn<4>(node, info, R"("union", "intersection", a layer's name, or [X0, Y0, X1, Y1])");
    if (value.emplace<Box>(Box::between(x0, y0, x1, y1)).empty())
      expected(node, info, "[X0, Y0, X1, Y1] from west to east");
  }
  void read(Node node, Info info, Colour& value) const {
    const std::string text = node.value_or("");
    const char* end = text.data() + text.size();
    unsigned rgb = 0;
    if (text.size() != 7 || text[0] != '#' || std::from_chars(text.data() + 1, end, rgb, 16).ptr != end) {
      expected(node, info, R"(a colour in quotes, such as "#d9a45b")");
    }
    for (int i = 0; i < 3; ++i) value.rgb[i] = static_cast<std::uint8_t>(rgb >> (16 - 8 * i));
  }
  void read(Node node, Info info, std::filesystem::path& value, bool isInput = false) const {
    std::string text = node.value_or(std::string());
    if (text.empty()) expected(node, info, "a path in quotes");
    // In double quotes, "stamps\ridge.png" holds a carriage return.
    if (hasAsciiControls(text)) {
      expected(node, info, "a path with / between its parts, since \\ starts an escape");
    }
    if (std::error_code absent; !exists(folder_ / text, absent)) std::ranges::replace(text, '\\', '/');
    // An input may lie in a folder that is really named "~".
    const bool isLiteral = isInput && isThere(folder_ / text);
    value = (folder_ / (isLiteral ? std::filesystem::path(text) : withHomeExpanded(text))).lexically_normal();
    if (!value.has_filename()) value = value.parent_path();
  }
  void read(Node node, Info info, RasterSource& value) const {
    const toml::array* list = node.as_array();
    value = {};
    if (list == nullptr || list->empty()) return read(node, info, value.path, true);
    for (Node tile : *list) read(tile, info, value.tiles.emplace_back(), true);
    value.path = value.tiles.front();
  }
  void read(Node node, Info info, CurvePoints& value) const {
    constexpr const char* form = "a list of pairs, such as [[0, 0], [100, 20]]";
    if (!node.is_array()) expected(node, info, form);
    value.clear();
    for (Node point : *node.as_array()) value.push_back(numbersIn<2>(point, info, form));
  }
  void read(Node node, Info info, ShapePoints& value) const {
    constexpr const char* form = "a list of [X, Y] or [X, Y, HEIGHT], such as [[0, 0], [100, 20]]";
    if (!node.is_array()) expected(node, info, form);
    value.clear();
    for (Node point : *node.as_array()) {
      if (point.is_array() && point.as_array()->size() == 3) {
        const auto [x, y, height] = numbersIn<3>(point, info, form);
        value.push_back({{x, y}, height});
      } else {
        const auto [x, y] = numbersIn<2>(point, info, form);
        value.push_back({{x, y}});
      }
    }
  }
  void read(Node node, Info info, Paint& value) const {
    value = {};
    read(node, info, value.file, true);
  }
  void read(Node node, Info info, Direction& value) const {
    constexpr const char* form = R"("top", or [AZIMUTH, ELEVATION] with an elevation from 0 to 90)";
    value = fromTheTop;
    if (lowerCase(node.value_or("")) == "top") return;
    const auto [azimuth, elevation] = numbersIn<2>(node, info, form);
    if (elevation < 0 || elevation > 90) expected(node, info, form);
    value = {azimuth, elevation};
  }
  void read(Node node, Info info, Section& value) const {
    const auto [x0, y0, x1, y1] = numbersIn<4>(node, info, "[X0, Y0, X1, Y1]");
    value = {{x0, y0}, {x1, y1}};
  }
  void read(Node node, Info info, Masks& value) const {
    value.clear();
    // One table or file stands for a list of one.
    if (!node.is_array()) return read(node, info, value.emplace_back());
    for (Node table : *node.as_array()) read(table, info, value.emplace_back());
  }
  void read(Node node, Info info, AnyFilter& value) const {
    const toml::table none;
    const toml::table& table = node.is_table() ? *node.as_table() : none;
    const std::string type = node.is_table() ? table["type"].value_or("") : node.value_or("");
    std::vector<std::string_view> names;
    for (const AnyFilter& filter : everyFilter()) {
      names.push_back(nameOf(filter));
      if (names.back() != asName(type)) continue;
      for (const auto& [key, any] : table) {
        if (const std::vector<std::string_view> keys = filterKeys({filter}); !std::ranges::contains(keys, key.str()))
          fail(key.source(),
               fmt::format(R"(unknown key "{}"; {} takes {})", key.str(), nameOf(filter), fmt::join(keys, ", ")));
      }
      value = filter;
      return std::visit([&](auto& settings) { this->fill(table, settings, node.source()); }, value);
    }
    expected(node, info,
             fmt::format("a table in {{ }} whose type is one of {}{}", fmt::join(names, "|"),
                         type.empty() ? "" : fmt::format(R"(, not "{}")", type)));
  }
  template <HasNames Value>
  void read(Node node, Info info, Value& value) const {
    const std::optional<Value> named = valueNamed(node.value_or(""), namesOf(value));
    if (!named) {
      expected(node, info,
               fmt::format("one of {}, not {}", choicesOf(namesOf(value)),
                           node.is_string() ? fmt::format("\"{}\"", node.value_or("")) : "a value with no quotes"));
    }
    value = *named;
  }
  template <class Value>
  void read(Node node, Info info, std::optional<Value>& value) const {
    read(node, info, value.emplace());
  }
  template <HasSettings Owner>
  void read(Node node, Info info, Owner& value) const {
    if constexpr (std::is_same_v<Owner, MaskSettings>) {
      if (node.is_string()) return read(node, info, value.file);
    }
    if (!node.is_table())
      expected(node, info, fmt::format("a table in {{ }}, of {}", fmt::join(keysIn<Owner>(), ", ")));
    checkKeys(*node.as_table(), keysIn<Owner>());
    fill(*node.as_table(), value);
    if constexpr (std::is_same_v<Owner, Shape>) {
      for (const auto& [key, any] : *node.as_table()) {
        if (!value.takes(key.str()))
          fail(key.source(), fmt::format(R"(a {} has no "{}")", nameOf(value.type), key.str()));
      }
    }
  }

  std::string origin_;
  bool hasLines_;
  std::filesystem::path folder_;
};

}  // namespace heightstack
