#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>
#include <sstream>

#include "app/stack/settings.hpp"
#include "app/stack/stack_file.hpp"
#include "app/stack/toml_trivia.hpp"
#include "app/support/errors.hpp"
#include "app/support/output_file.hpp"

namespace heightstack {
namespace {

namespace fs = std::filesystem;

/// Each key of a table in order, with its value as TOML unless that goes without saying.
using Spelt = std::vector<std::pair<std::string_view, std::optional<std::string>>>;

class Speller {
 public:
  explicit Speller(fs::path folder) : folder_(std::move(folder)) {}

  template <HasSettings Owner>
  Spelt keysOf(const Owner& owner, const Owner& usual = {}) const {
    Spelt keys;
    forEachSetting(
        [&](const SettingInfo& info, const auto& value, const auto& usualValue) {
          keys.emplace_back(info.key, std::nullopt);
          if (info.required || value != usualValue || info.key == "type") keys.back().second = this->spell(value, info);
        },
        owner, usual);
    return keys;
  }

  Spelt tableOf(const LayerSettings& layer) const { return keysOf(layer, {.name = layer.nameOfSource()}); }
  Spelt tableOf(const OutputSettings& output) const { return keysOf(output); }
  Spelt tableOf(const Stack& stack) const {
    Spelt keys = keysOf(stack);
    keys.emplace(keys.begin(), "version", std::to_string(stackFileVersion));
    return keys;
  }

 private:
  using Info = const SettingInfo&;

  /// Adding zero makes one of minus zero.
  static std::string spell(double number, Info info) {
    const std::string_view word = info.quantity.wordForZero;
    return number == 0 && !word.empty() ? spell(std::string(word), info) : fmt::format("{}", number + 0.0);
  }
  static std::string spell(int number, Info /*info*/) { return std::to_string(number); }
  static std::string spell(bool flag, Info /*info*/) { return flag ? "true" : "false"; }
  static std::string spell(Range range, Info /*info*/) {
    return fmt::format("[{}, {}]", range.low + 0.0, range.high + 0.0);
  }
  static std::string spell(Size size, Info /*info*/) { return fmt::format("[{}, {}]", size.width, size.height); }
  static std::string spell(Colour colour, Info /*info*/) {
    return fmt::format("\"#{:02x}\"", fmt::join(colour.rgb, ""));
  }
  static std::string spell(const Extent& extent, Info info) {
    return extent.northSouth ? spell(Range{extent.length, *extent.northSouth}, info) : spell(extent.length, info);
  }
  static std::string spell(const GridBounds& bounds, Info info) {
    const Box* box = std::get_if<Box>(&bounds);
    return box ? fmt::format("[{}, {}, {}, {}]", box->low.x, box->low.y, box->high.x, box->high.y)
               : spell(std::get<std::string>(bounds), info);
  }
  static std::string spell(const std::string& text, Info /*info*/) {
    // WKT is full of double quotes. toml++ would put a line feed between single ones, which cannot hold it.
    const bool hasQuotes = text.find('"') != std::string::npos && printable(text) == text;
    const toml::format_flags flags = toml::format_flags::allow_unicode_strings |
                                     (hasQuotes ? toml::format_flags::allow_literal_strings : toml::format_flags::none);
    std::ostringstream quoted;
    quoted << toml::toml_formatter(toml::value(text), flags);
    return quoted.str();
  }
  template <HasNames Value>
  static std::string spell(Value value, Info info) {
    return spell(std::string(nameOf(value)), info);
  }

  std::string spell(const fs::path& path, Info info) const {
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
    std::string quoted = spell(text, info);
    // toml++ takes bytes that are no UTF-8 for Latin-1, which would name another file.
    const bool isAscii = std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; });
    if (hasAsciiControls(text) || (!isAscii && toml::parse("a=" + quoted)["a"] != text))
      throw FileError(path,
                      "a stack file cannot name it, since its name has control characters or is no UTF-8; rename it");
    return quoted;
  }
  std::string spell(const RasterSource& source, Info info) const {
    if (source.tiles.empty()) return spell(source.path, info);
    std::string list = "[\n";
    for (const fs::path& tile : source.tiles) list += "  " + spell(tile, info) + ",\n";
    return list + "]";
  }
  template <class Value>
  std::string spell(const std::optional<Value>& value, Info info) const {
    return value ? spell(*value, info) : "";
  }
  template <HasSettings Owner>
  std::string spell(const Owner& owner, Info /*info*/) const {
    std::vector<std::string> pairs;
    for (const auto& [key, value] : keysOf(owner)) {
      if (value) pairs.push_back(fmt::format("{} = {}", key, *value));
    }
    return fmt::format("{{ {} }}", fmt::join(pairs, ", "));
  }

  fs::path folder_;
};

std::optional<std::string> valueOf(const Spelt& keys, std::string_view key) {
  const auto found = std::ranges::find(keys, key, &Spelt::value_type::first);
  return found == keys.end() ? std::nullopt : found->second;
}

std::string linesFor(const TomlTrivia::Entry& entry, const Spelt& keys) {
  const std::optional<std::string> value = valueOf(keys, entry.key);
  const bool isKnown = std::ranges::count(keys, entry.key, &Spelt::value_type::first) > 0;
  if (isKnown && value == entry.value && !entry.text.empty()) return entry.above + entry.text;
  const std::string comments = entry.above + entry.inner;
  if (value) return fmt::format("{}{} = {}{}\n", comments, entry.key, *value, entry.comment);
  return entry.comment.empty() ? comments : comments + entry.comment.substr(entry.comment.find('#')) + "\n";
}

/// The keys that it had stay in their order, and new ones follow.
std::string textOfTable(const Spelt& keys, const SourceText& written, std::string_view head) {
  const TomlTrivia none{.head = std::string(head)};
  const TomlTrivia& trivia = written.trivia ? *written.trivia : none;
  std::string lines;
  for (const TomlTrivia::Entry& entry : trivia.entries) lines += linesFor(entry, keys);
  for (const auto& [key, value] : keys) {
    if (value && std::ranges::count(trivia.entries, key, &TomlTrivia::Entry::key) == 0) {
      lines += fmt::format("{} = {}\n", key, *value);
    }
  }
  return trivia.head + (trivia.entries.empty() ? trivia.foot + lines : lines + trivia.foot);
}

std::string textOf(const Stack& stack, const Speller& speller) {
  std::string text = textOfTable(speller.tableOf(stack), stack.written, "");
  for (const LayerSettings& layer : stack.layers)
    text += textOfTable(speller.tableOf(layer), layer.written, "\n[[layer]]\n");
  for (const OutputSettings& output : stack.outputs) {
    text += textOfTable(speller.tableOf(output), output.written, "\n[[output]]\n");
  }
  if (!stack.written.trivia) return text;
  text += stack.written.trivia->tail;
  std::string ended;
  for (const char letter : text) {
    if (letter == '\n' && stack.written.trivia->hasCarriageReturns) ended += '\r';
    ended += letter;
  }
  return ended;
}

void noteSpelt(TomlTrivia& trivia, const Spelt& keys) {
  for (TomlTrivia::Entry& entry : trivia.entries) entry.value = valueOf(keys, entry.key);
}

}  // namespace

void noteValues(TomlTrivia& trivia, const Stack& stack, const fs::path& folder) {
  Spelt keys = Speller(folder).tableOf(stack);
  keys.front().second = std::to_string(trivia.version);
  noteSpelt(trivia, keys);
}

void noteValues(TomlTrivia& trivia, const LayerSettings& layer, const fs::path& folder) {
  noteSpelt(trivia, Speller(folder).tableOf(layer));
}

void noteValues(TomlTrivia& trivia, const OutputSettings& output, const fs::path& folder) {
  noteSpelt(trivia, Speller(folder).tableOf(output));
}

std::string stackFileText(const Stack& stack, const fs::path& path) {
  return textOf(stack, Speller(folderOfStackFile(path)));
}

void writeStackFile(const Stack& stack, const fs::path& path) {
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
  file.commit();
}

}  // namespace heightstack
