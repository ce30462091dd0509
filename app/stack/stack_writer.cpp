#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>
#include <sstream>

#include "app/stack/settings.hpp"
#include "app/stack/stack_file.hpp"
#include "app/stack/toml_trivia.hpp"
#include "app/stack/tree.hpp"
#include "app/support/errors.hpp"
#include "app/support/output_file.hpp"

namespace heightstack {
namespace {

namespace fs = std::filesystem;

/// Each key of a table in order, with its value as TOML unless that is the default.
using FormattedKeys = std::vector<std::pair<std::string_view, std::optional<std::string>>>;

class TomlFormatter {
 public:
  explicit TomlFormatter(fs::path folder) : folder_(std::move(folder)) {}

  template <HasSettings Owner>
  FormattedKeys keysOf(const Owner& owner, const Owner& usual = {}) const {
    FormattedKeys keys;
    forEachSetting(
        [&](const SettingInfo& info, const auto& value, const auto& usualValue) {
          keys.emplace_back(info.key, std::nullopt);
          if (info.required || value != usualValue || info.key == "type")
            keys.back().second = this->format(value, info);
        },
        owner, usual);
    return keys;
  }

  FormattedKeys tableOf(const LayerSettings& layer, bool holdsLayers) const {
    const Group* group = layer.group();
    // A group states its blend exactly if it is isolated, whatever that blend is.
    Blend usual = layer.needsGround() ? Blend::replace : Blend::add;
    if (group != nullptr) usual = layer.blend;
    if (group != nullptr && group->isIsolated) usual = layer.blend == Blend::add ? Blend::replace : Blend::add;
    FormattedKeys keys = keysOf(layer, {.name = layer.nameOfSource(), .blend = usual});
    if (group != nullptr && !holdsLayers) keys.emplace_back("layer", "[]");
    return keys;
  }
  FormattedKeys tableOf(const OutputSettings& output) const { return keysOf(output); }
  /// A colouring by a layer is stated by the one key that names that layer.
  FormattedKeys tableOf(const ViewSettings& view) const {
    FormattedKeys keys = keysOf(view);
    const std::string_view colouring = nameOf(view.style.colouring);
    const bool namesLayer = !view.style.mappedLayer.empty() && (colouring == "thickness" || colouring == "mask");
    for (auto& [key, value] : keys) {
      if (key == "color" ? namesLayer : (key == "thickness" || key == "mask") && key != colouring) value.reset();
    }
    return keys;
  }
  FormattedKeys tableOf(const Stack& stack) const {
    FormattedKeys keys = keysOf(stack);
    keys.emplace(keys.begin(), "version", std::to_string(stackFileVersion));
    return keys;
  }

 private:
  using Info = const SettingInfo&;

  /// Adding zero turns minus zero into zero.
  static std::string format(double number, Info info) {
    const std::string_view word = info.quantity.wordForZero;
    return number == 0 && !word.empty() ? format(std::string(word), info) : fmt::format("{}", number + 0.0);
  }
  static std::string format(int number, Info /*info*/) { return std::to_string(number); }
  static std::string format(bool flag, Info /*info*/) { return flag ? "true" : "false"; }
  static std::string format(Range range, Info /*info*/) {
    return fmt::format("[{}, {}]", range.low + 0.0, range.high + 0.0);
  }
  static std::string format(Size size, Info /*info*/) { return fmt::format("[{}, {}]", size.width, size.height); }
  static std::string format(Colour colour, Info /*info*/) {
    return fmt::format("\"#{:02x}\"", fmt::join(colour.rgb, ""));
  }
  static std::string format(Direction direction, Info info) {
    return direction == fromTheTop ? R"("top")" : format(Range{direction.azimuth, direction.elevation}, info);
  }
  static std::string format(const Section& line, Info /*info*/) {
    return fmt::format("[{}, {}, {}, {}]", line.from.x, line.from.y, line.to.x, line.to.y);
  }
  static std::string format(const ShapePoints& points, Info /*info*/) {
    std::vector<std::string> texts(points.size());
    std::ranges::transform(points, texts.begin(), [](const ShapePoint& point) {
      return fmt::format("[{}, {}{}]", point.at.x + 0.0, point.at.y + 0.0,
                         point.height ? fmt::format(", {}", *point.height + 0.0) : "");
    });
    // A long list has a line for each point, so that moving one changes one line.
    return texts.size() > 5 ? fmt::format("[\n  {},\n]", fmt::join(texts, ",\n  "))
                            : fmt::format("[{}]", fmt::join(texts, ", "));
  }
  static std::string format(const Extent& extent, Info info) {
    return extent.northSouth ? format(Range{extent.length, *extent.northSouth}, info) : format(extent.length, info);
  }
  static std::string format(const GridBounds& bounds, Info info) {
    const Box* box = std::get_if<Box>(&bounds);
    return box ? fmt::format("[{}, {}, {}, {}]", box->low.x, box->low.y, box->high.x, box->high.y)
               : format(std::get<std::string>(bounds), info);
  }
  static std::string format(const std::string& text, Info /*info*/) {
    // WKT is full of double quotes. toml++ would put a line feed between single ones, which cannot hold it.
    const bool hasQuotes = text.contains('"') && printable(text) == text;
    const toml::format_flags flags = toml::format_flags::allow_unicode_strings |
                                     (hasQuotes ? toml::format_flags::allow_literal_strings : toml::format_flags::none);
    std::ostringstream quoted;
    quoted << toml::toml_formatter(toml::value(text), flags);
    return quoted.str();
  }
  template <HasNames Value>
  static std::string format(Value value, Info info) {
    return format(std::string(nameOf(value)), info);
  }

  std::string format(const fs::path& path, Info info) const {
    const fs::path whole = absolute(path).lexically_normal();
    const auto climbsOf = [](const fs::path& way) { return way.empty() ? PTRDIFF_MAX : std::ranges::count(way, ".."); };
    fs::path relative = whole.lexically_relative(folder_);
    // A link may lead into the stack's folder, or out of it. The shorter way is the one that moves with the folder.
    if (std::error_code unresolved; climbsOf(relative) > 0) {
      const fs::path real = weakly_canonical(whole.parent_path(), unresolved) / whole.filename();
      relative = std::ranges::min(relative, real.lexically_relative(folder_), {}, climbsOf);
    }
    if (!relative.empty() && *relative.begin() == "~") relative = "." / relative;
    const std::string text = (relative.empty() ? path : relative).generic_string();
    std::string quoted = format(text, info);
    // toml++ takes bytes that are no UTF-8 for Latin-1, which would name another file.
    const bool isAscii = std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; });
    if (hasAsciiControls(text) || (!isAscii && toml::parse("a=" + quoted)["a"] != text))
      throw FileError(path,
                      "a stack file cannot name it, since its name has control characters or is no UTF-8; rename it");
    return quoted;
  }
  std::string format(const RasterSource& source, Info info) const {
    if (source.tiles.empty()) return format(source.path, info);
    std::string list = "[\n";
    for (const fs::path& tile : source.tiles) list += "  " + format(tile, info) + ",\n";
    return list + "]";
  }
  template <class Value>
  std::string format(const std::optional<Value>& value, Info info) const {
    return value ? format(*value, info) : "";
  }
  static std::string format(const CurvePoints& points, Info info) {
    std::vector<std::string> pairs;
    for (const auto& [in, out] : points) pairs.push_back(format(Range{in, out}, info));
    return fmt::format("[{}]", fmt::join(pairs, ", "));
  }
  std::string format(const Paint& paint, Info info) const { return format(paint.file, info); }
  std::string format(const Shape& shape, Info /*info*/) const {
    FormattedKeys keys = keysOf(shape);
    std::erase_if(keys, [&](const auto& key) { return !shape.takes(key.first); });
    return inlineTable(keys);
  }
  std::string format(const Masks& masks, Info info) const {
    if (masks.size() == 1) return format(masks[0], info);
    std::string list = "[\n";
    for (const MaskSettings& mask : masks) list += "  " + format(mask, info) + ",\n";
    return list + "]";
  }
  std::string format(const AnyFilter& filter, Info info) const {
    // All of its settings are written, since a reader cannot guess what a filter does by default.
    FormattedKeys keys{{"type", format(std::string(nameOf(filter)), info)}};
    const auto add = [&](Info each, const auto& value) {
      if (std::string text = this->format(value, each); !text.empty()) keys.emplace_back(each.key, std::move(text));
    };
    std::visit([&](const auto& settings) { forEachSetting(add, settings); }, filter);
    return inlineTable(keys);
  }
  template <HasSettings Owner>
  std::string format(const Owner& owner, Info /*info*/) const {
    return inlineTable(keysOf(owner));
  }

  static std::string inlineTable(const FormattedKeys& keys) {
    std::vector<std::string> pairs;
    for (const auto& [key, value] : keys) {
      if (value) pairs.push_back(fmt::format("{} = {}", key, *value));
    }
    return fmt::format("{{ {} }}", fmt::join(pairs, ", "));
  }

  fs::path folder_;
};

std::optional<std::string> valueOf(const FormattedKeys& keys, std::string_view key) {
  const auto found = std::ranges::find(keys, key, &FormattedKeys::value_type::first);
  return found == keys.end() ? std::nullopt : found->second;
}

std::string linesFor(const TomlTrivia::Entry& entry, const FormattedKeys& keys, const std::string& indent) {
  const std::optional<std::string> value = valueOf(keys, entry.key);
  const bool isKnown = std::ranges::contains(keys, entry.key, &FormattedKeys::value_type::first);
  if (isKnown && value == entry.value && !entry.text.empty()) return entry.above + entry.text;
  const std::string comments = entry.above + entry.inner;
  if (value) return fmt::format("{}{}{} = {}{}\n", comments, indent, entry.key, *value, entry.comment);
  return entry.comment.empty() ? comments : comments + entry.comment.substr(entry.comment.find('#')) + "\n";
}

/// Keys that the table already had stay in their order, and new ones follow. The top level has no `name`.
std::string textOfTable(const FormattedKeys& keys, const SourceText& written, std::string_view name, int depth = 0) {
  const TomlTrivia trivia = written.trivia ? written.trivia->unpacked() : TomlTrivia{};
  const std::string indent(2 * static_cast<std::size_t>(depth), ' ');
  std::string head = trivia.above + trivia.head;
  if (!name.empty() && (trivia.head.empty() || trivia.depth != depth)) {
    const std::string inner = fmt::format("[{}]", fmt::join(std::vector(depth + 1, name), "."));
    head = fmt::format("{}{}{}{}\n", trivia.head.empty() ? "\n" : trivia.above, indent,
                       name == "view" ? inner : "[" + inner + "]", trivia.headComment);
  }
  std::string lines;
  for (const TomlTrivia::Entry& entry : trivia.entries) lines += linesFor(entry, keys, indent);
  for (const auto& [key, value] : keys) {
    if (value && !std::ranges::contains(trivia.entries, key, &TomlTrivia::Entry::key)) {
      lines += fmt::format("{}{} = {}\n", indent, key, *value);
    }
  }
  return head + (trivia.entries.empty() ? trivia.foot + lines : lines + trivia.foot);
}

/// In the file, a group comes before its layers.
std::string textOfLayers(std::span<const LayerSettings> layers, const TomlFormatter& formatter) {
  std::string text;
  for (std::vector pending{std::optional<std::size_t>()}; !pending.empty();) {
    const std::optional<std::size_t> index = pending.back();
    pending.pop_back();
    const std::vector<std::size_t> children = childrenOf(layers, index);
    pending.insert(pending.end(), children.rbegin(), children.rend());
    if (!index) continue;
    const LayerSettings& layer = layers[*index];
    text += textOfTable(formatter.tableOf(layer, !children.empty()), layer.written,
                        layer.isMaterial() ? "material" : "layer", layer.depth);
  }
  return text;
}

std::string textOf(const Stack& stack, const TomlFormatter& formatter) {
  std::string text = textOfTable(formatter.tableOf(stack), stack.written, "");
  text += textOfLayers(stack.layers, formatter);
  for (const OutputSettings& output : stack.outputs) {
    text += textOfTable(formatter.tableOf(output), output.written, "output");
  }
  if (stack.viewWritten.trivia || stack.view != ViewSettings{})
    text += textOfTable(formatter.tableOf(stack.view), stack.viewWritten, "view");
  if (!stack.written.trivia) return text;
  const TomlTrivia top = stack.written.trivia->unpacked();
  text += top.tail;
  std::string ended;
  for (const char letter : text) {
    if (letter == '\n' && top.hasCarriageReturns) ended += '\r';
    ended += letter;
  }
  return ended;
}

void noteFormatted(TomlTrivia& trivia, const FormattedKeys& keys) {
  for (TomlTrivia::Entry& entry : trivia.entries) entry.value = valueOf(keys, entry.key);
}

}  // namespace

void noteValues(TomlTrivia& trivia, const Stack& stack, const fs::path& folder) {
  FormattedKeys keys = TomlFormatter(folder).tableOf(stack);
  keys.front().second = std::to_string(trivia.version);
  noteFormatted(trivia, keys);
}

void noteValues(TomlTrivia& trivia, const LayerSettings& layer, bool holdsLayers, const fs::path& folder) {
  noteFormatted(trivia, TomlFormatter(folder).tableOf(layer, holdsLayers));
}

std::optional<std::string> textOfSetting(const LayerSettings& layer, std::string_view key, const fs::path& folder) {
  return valueOf(TomlFormatter(folder).tableOf(layer, true), key);
}

void noteValues(TomlTrivia& trivia, const OutputSettings& output, const fs::path& folder) {
  noteFormatted(trivia, TomlFormatter(folder).tableOf(output));
}

void noteValues(TomlTrivia& trivia, const ViewSettings& view, const fs::path& folder) {
  noteFormatted(trivia, TomlFormatter(folder).tableOf(view));
}

std::string stackFileText(const Stack& stack, const fs::path& path) {
  return textOf(stack, TomlFormatter(folderOfStackFile(path)));
}

void writeStackFile(const Stack& stack, const fs::path& path, Commit commit) {
  const std::string text = stackFileText(stack, path);
  try {
    std::ignore = toml::parse(text);
  } catch (const toml::parse_error& error) {
    throw FileError(path, fmt::format("cannot be written: the name of a file or layer is not UTF-8, as TOML needs; "
                                      "rename it ({})",
                                      error.description()));
  }
  OutputFile file(path);
  file.write(text);
  commit.add(file);
  commit.run();
}

}  // namespace heightstack
