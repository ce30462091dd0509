#include "app/stack/overrides.hpp"

#include <utility>

#include "app/stack/stack_file.hpp"
#include "app/stack/toml_trivia.hpp"
#include "app/stack/validation.hpp"
#include "app/stack/value_reader.hpp"

namespace heightstack {
namespace {

/// A layer's name may hold dots and equals signs, so the layer is found by trying each name in the stack.
std::size_t layerOverriddenBy(const Stack& stack, std::string_view text) {
  std::vector<std::size_t> longest;
  std::vector<std::string_view> names;
  for (std::size_t i = 0; i < stack.layers.size(); ++i) {
    const std::string& name = stack.layers[i].name;
    names.emplace_back(name);
    if (!text.starts_with(name + ".") || text.find('=', name.size()) == std::string_view::npos) continue;
    if (!longest.empty() && name.size() > names[longest[0]].size()) longest.clear();
    if (longest.empty() || name.size() == names[longest[0]].size()) longest.push_back(i);
  }
  if (longest.size() == 1) return longest[0];
  if (longest.size() > 1)
    throw UsageError(
        fmt::format(R"({} layers are named "{}"; give one another name)", longest.size(), names[longest[0]]));
  const std::size_t dot = text.find('.');
  if (dot >= text.find('=') || !text.contains('=') || names.empty()) throw UsageError("write LAYER.KEY=VALUE");
  throw UsageError(fmt::format(R"(no layer is named "{}"; the nearest name is "{}")", text.substr(0, dot),
                               nearestTo(text.substr(0, dot), names)));
}

/// Returns the possible readings of a value, each under the key "value". Shells remove quotes, and options have no
/// brackets.
std::vector<toml::table> readingsOf(const std::string& text) {
  std::vector<toml::table> readings;
  // TOML has no ".5" or "007".
  double number = 0;
  if (const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
      error == std::errc() && end == text.data() + text.size())
    readings.push_back(toml::table{{"value", number}});
  const bool hasComment = text.find('#') < text.find_first_of("\"'");
  for (const std::string& spelling : {text, "[" + text + "]"}) {
    try {
      if (!text.empty() && !hasComment && mostPartsOfAKey(text) < 100)
        readings.push_back(toml::parse("value = " + spelling));
      break;
    } catch (const toml::parse_error&) {
      continue;
    }
  }
  readings.push_back(toml::table{{"value", text}});
  return readings;
}

/// Follows dotted keys through tables, which it creates if they are missing, and through lists by numbers from 1.
void assign(toml::table& root, std::string_view path, const toml::node& value) {
  toml::node* node = &root;
  for (bool isLast = false; !isLast;) {
    const std::string key(path.substr(0, path.find('.')));
    isLast = key.size() == path.size();
    path.remove_prefix(std::min(key.size() + 1, path.size()));
    if (toml::array* list = node->as_array()) {
      std::size_t number = 0;
      std::from_chars(key.data(), key.data() + key.size(), number);
      if (number < 1 || number > list->size())
        throw UsageError(
            fmt::format(R"("{}" is not the number of an entry of that list, from 1 to {})", key, list->size()));
      if (isLast) list->replace(list->cbegin() + static_cast<std::ptrdiff_t>(number - 1), value);
      node = list->get(number - 1);
    } else if (key == "1" && !isLast) {
      continue;  // A lone table is the first of its list.
    } else if (toml::table* table = node->as_table()) {
      // Another type of filter has other keys.
      if (key == "type" && table == root.get("filter") &&
          (*table)["type"].value_or(std::string()) != value.value_or(std::string()))
        table->clear();
      node = &(isLast ? table->insert_or_assign(key, value) : table->insert(key, toml::table())).first->second;
    } else {
      throw UsageError(fmt::format(R"("{}" follows a key that holds no table)", key));
    }
  }
}

LayerSettings withValue(LayerSettings layer, const std::string& path, const toml::node& value,
                        const ValueReader& reader) {
  const std::string key = path.substr(0, path.find('.'));
  const std::optional<std::string> old = textOfSetting(layer, key, reader.folder());
  toml::table table = old ? toml::parse(key + " = " + *old) : toml::table();
  assign(table, path, value);
  reader.checkKeys(table, layer.isMaterial() ? std::ranges::to<std::vector>(Material::keys) : keysIn<LayerSettings>());
  const LayerSettings before = layer;
  reader.fill(table, layer);
  if (layer.content.index() != before.content.index()) {
    if (before.group() != nullptr) throw UsageError(fmt::format(R"(a group has layers in place of a "{}")", key));
    if (layer.reshapesGround() != before.reshapesGround())
      layer.blend = layer.reshapesGround() ? Blend::replace : Blend::add;
    if (layer.file() == nullptr && layer.noise() == nullptr) layer.range.reset();
  }
  if (key == "blend" && layer.group() != nullptr) layer.content = Group{.isIsolated = true};
  layer.unstated = {layer.unstated.blend && key != "blend", layer.unstated.range && key != "range"};
  return layer;
}

void applyOverride(LayerSettings& layer, std::string_view text) {
  text.remove_prefix(layer.name.size() + 1);
  const std::string path(text.substr(0, text.find('=')));
  const ValueReader reader("", false, weakly_canonical(std::filesystem::current_path()));
  std::optional<std::string> firstCause;
  for (const toml::table& reading : readingsOf(std::string(text.substr(path.size() + 1)))) {
    try {
      layer = withValue(layer, path, *reading.get("value"), reader);
      return;
    } catch (const FileError& failure) {
      const std::string_view cause = failure.what();
      if (!firstCause) firstCause = cause.substr(cause.find_first_not_of(": "));
    }
  }
  throw UsageError(firstCause.value_or(""));
}

}  // namespace

void applyOverrides(Stack& stack, std::span<const std::string> overrides) {
  for (const std::string& text : overrides) {
    try {
      applyOverride(stack.layers[layerOverriddenBy(stack, text)], text);
    } catch (const UsageError& mistake) {
      throw UsageError(fmt::format("{}: {}", text, mistake.what()));
    }
  }
  for (std::size_t i = 0; i < stack.layers.size() && !overrides.empty(); ++i) {
    if (const std::optional<LayerFault> fault = faultOf(stack.layers, i); fault && !fault->isTolerated)
      throw UsageError(stack.layers[i].name + ": " + fault->cause);
  }
}

}  // namespace heightstack
