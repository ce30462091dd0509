#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "app/stack/settings.hpp"
#include "app/stack/stack_file.hpp"
#include "app/stack/toml_trivia.hpp"
#include "app/support/errors.hpp"
#include "app/support/input_file.hpp"
#include "app/support/paths.hpp"
#include "app/support/system.hpp"

namespace heightstack {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t maxStackFileBytes = 64 << 20;

/// The keys of a layer that have an option, and so may stand at the top level too.
constexpr std::string_view defaultKeys[] = {"blend",    "range",    "unit",       "positive",
                                            "encoding", "raw_size", "byte_order", "variable"};

/// For a key that is right, in the wrong table.
std::string homeOf(std::string_view key) {
  const std::pair<std::vector<std::string_view>, const char*> homes[] = {
      {keysIn<LayerSettings>(), "under a [[layer]]"},
      {keysIn<Placement>(), "in a layer's place = { }"},
      {keysIn<Noise>(), "in a layer's noise = { }"},
      {keysIn<MaskSettings>(), "in a layer's mask = { }"},
      {keysIn<Stack>(), "above the first [[layer]]"},
      {keysIn<OutputSettings>(), "under an [[output]]"},
      {{"device", "memory", "threads", "exclude"}, "on the command line"}};
  for (const auto& [keys, home] : homes) {
    if (std::ranges::count(keys, key) > 0) return home;
  }
  return {};
}

/// Turns the values of a stack file into settings.
class ValueReader {
 public:
  explicit ValueReader(const fs::path& path) : path_(path), folder_(folderOfStackFile(path)) {}

  const fs::path& folder() const { return folder_; }
  std::string placeOf(const toml::source_region& where) const {
    return fmt::format("{}:{}", path_.string(), where.begin.line);
  }
  [[noreturn]] void fail(const toml::source_region& where, const std::string& cause) const {
    throw FileError(placeOf(where), cause);
  }

  void checkKeys(const toml::table& table, const std::vector<std::string_view>& known) const {
    for (const auto& [key, node] : table) {
      if (std::ranges::count(known, key.str()) > 0) continue;
      const std::string home = homeOf(key.str());
      fail(key.source(),
           fmt::format(R"(unknown key "{}"; {}the nearest known key is "{}")", key.str(),
                       home.empty() ? "" : "it belongs " + home + ", and here ", nearestTo(key.str(), known)));
    }
  }

  /// What the table leaves out stays as it is.
  template <HasSettings Owner>
  void fill(const toml::table& table, Owner& owner) const {
    forEachSetting(
        [&](const SettingInfo& info, auto& value) {
          const toml::node* node = table.get(info.key);
          if (node != nullptr) this->read(*node, info, value);
          if (node == nullptr && info.required) fail(table.source(), fmt::format("\"{}\" is missing", info.key));
        },
        owner);
  }

 private:
  using Info = const SettingInfo&;
  using Node = const toml::node&;

  [[noreturn]] void expected(Node node, Info info, const std::string& form) const {
    const bool isQuotedNumber = node.is_string() && form.find("number") != std::string::npos;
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
  void read(Node node, Info info, fs::path& value, bool isInput = false) const {
    std::string text = node.value_or(std::string());
    if (text.empty()) expected(node, info, "a path in quotes");
    // In double quotes, "stamps\ridge.png" holds a carriage return.
    if (hasAsciiControls(text)) {
      expected(node, info, "a path with / between its parts, since \\ starts an escape");
    }
    if (std::error_code absent; !exists(folder_ / text, absent)) std::ranges::replace(text, '\\', '/');
    // An input may lie in a folder that is really named "~".
    const bool isLiteral = isInput && isThere(folder_ / text);
    value = (folder_ / (isLiteral ? fs::path(text) : withHomeExpanded(text))).lexically_normal();
    if (!value.has_filename()) value = value.parent_path();
  }
  void read(Node node, Info info, RasterSource& value) const {
    const toml::array* list = node.as_array();
    value = {};
    if (list == nullptr || list->empty()) return read(node, info, value.path, true);
    for (Node tile : *list) read(tile, info, value.tiles.emplace_back(), true);
    value.path = value.tiles.front();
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
  }

  fs::path path_;
  fs::path folder_;
};

class StackReader {
 public:
  explicit StackReader(const fs::path& path) : values_(path) {
    InputFile file(path);
    if (file.size() > maxStackFileBytes)
      file.fail("a stack file can be " + describeBytes(maxStackFileBytes) + " at most");
    const std::string text = file.head(file.size());
    if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff")) file.fail("it is UTF-16; save it as UTF-8");
    // toml++ would follow such a key down until the stack overflowed.
    if (mostPartsOfAKey(text) > 1000) file.fail("it is no stack file: a key has over 1000 parts");
    try {
      root_ = toml::parse(text);
    } catch (const toml::parse_error& error) {
      const bool isEscape = error.description().find("escape") != std::string_view::npos;
      values_.fail(error.source(), fmt::format("{}{}", error.description(), isEscape ? "; write paths with /" : ""));
    }
    checkTopLevel();
    trivia_ = triviaOf(text);
  }

  Stack read(const LayerDefaults& typed) {
    Stack stack;
    values_.fill(root_, stack);
    trivia_.top.version = version();
    stack.written = writtenAs(trivia_.top, stack);
    const LayerSettings usual = usualLayer(typed);
    for (const toml::table* table : tablesUnder("layer"))
      stack.layers.push_back(layerIn(*table, usual, stack.layers.size()));
    for (const toml::table* table : tablesUnder("output")) {
      OutputSettings& output = stack.outputs.emplace_back();
      values_.checkKeys(*table, keysIn<OutputSettings>());
      values_.fill(*table, output);
      output.written = writtenAs(triviaFor(*table, trivia_.outputs, stack.outputs.size() - 1, "output"), output);
    }
    return stack;
  }

 private:
  int version() const { return root_["version"].value_or(0); }

  void checkTopLevel() const {
    if (const toml::node* stated = root_.get("version");
        stated != nullptr && (version() < 1 || version() > stackFileVersion || stated->value_or(0.0) != version())) {
      values_.fail(stated->source(),
                   fmt::format("this program reads stack files of versions 1 to {}, with no quotes; update it, or "
                               "correct \"version\"",
                               stackFileVersion));
    }
    if (const toml::node* layers = root_.get("layers");
        layers != nullptr && (layers->is_array() || layers->is_table())) {
      values_.fail(layers->source(), R"(each layer stands under [[layer]], and "layers" says how many take part)");
    }
    std::vector<std::string_view> known = keysIn<Stack>();
    known.insert(known.end(), {"version", "layer", "output"});
    std::ranges::copy(defaultKeys, std::back_inserter(known));
    values_.checkKeys(root_, known);
  }

  std::vector<const toml::table*> tablesUnder(std::string_view key) const {
    std::vector<const toml::table*> tables;
    const toml::node* node = root_.get(key);
    if (node == nullptr || (node->is_array() && node->as_array()->empty())) return tables;
    if (!node->is_array_of_tables()) values_.fail(node->source(), fmt::format("write [[{}]], in double brackets", key));
    for (const toml::node& table : *node->as_array()) tables.push_back(table.as_table());
    return tables;
  }

  /// A typed option beats the top level.
  LayerSettings usualLayer(const LayerDefaults& typed) const {
    LayerSettings usual;
    values_.fill(root_, usual);
    overlay(usual, typed.layer());
    usual.blend = typed.blend.value_or(usual.blend);
    return usual;
  }

  LayerSettings layerIn(const toml::table& table, const LayerSettings& usual, std::size_t index) {
    values_.checkKeys(table, layerKeys_);
    LayerSettings layer = usual;
    if (!table.contains("file")) layer = {.range = usual.range, .blend = usual.blend};
    values_.fill(table, layer);
    const int sources = (layer.file ? 1 : 0) + (layer.noise ? 1 : 0) + (layer.constant ? 1 : 0);
    if (sources != 1) {
      values_.fail(table.source(), fmt::format("a layer has one source, and this has {}: give it \"file\", \"noise\" "
                                               "or \"constant\"",
                                               sources == 0 ? "none" : std::to_string(sources)));
    }
    if (layer.constant && table.contains("range")) {
      values_.fail(table.get("range")->source(), R"(a constant has no "range"; its value is in metres)");
    }
    if (layer.stable.value_or(Stable::all) != Stable::all && !layer.mask.isSet())
      values_.fail(table.get("stable")->source(), R"("stable" names a side of the layer's mask, and it has no "mask")");
    if (index == 0 && !table.contains("blend")) layer.blend = Blend::add;
    if (!table.contains("range") && (layer.blend == Blend::multiply || layer.constant)) layer.range.reset();
    if (!table.contains("name")) layer.name = layer.nameOfSource();
    layer.written = writtenAs(triviaFor(table, trivia_.layers, index, "layer"), layer);
    return layer;
  }

  /// Tables in a list on one line have no wording of their own.
  TomlTrivia triviaFor(const toml::table& table, std::vector<TomlTrivia>& all, std::size_t index,
                       const char* key) const {
    TomlTrivia trivia = index < all.size() ? std::move(all[index]) : TomlTrivia{.head = fmt::format("\n[[{}]]\n", key)};
    trivia.origin = values_.placeOf(table.source());
    return trivia;
  }

  template <class Owner>
  SourceText writtenAs(TomlTrivia trivia, const Owner& owner) const {
    noteValues(trivia, owner, values_.folder());
    return {std::make_shared<const TomlTrivia>(std::move(trivia))};
  }

  ValueReader values_;
  toml::table root_;
  FileTrivia trivia_;
  std::vector<std::string_view> layerKeys_ = keysIn<LayerSettings>();
};

}  // namespace

bool isStackFileName(const fs::path& path) { return extensionOf(path) == ".toml"; }

fs::path folderOfStackFile(const fs::path& path) { return weakly_canonical(absolute(path)).parent_path(); }

Stack readStackFile(const fs::path& path, const LayerDefaults& typed) { return StackReader(path).read(typed); }

}  // namespace heightstack
