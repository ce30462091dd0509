#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>
#include <map>
#include <utility>

#include "app/stack/settings.hpp"
#include "app/stack/stack_file.hpp"
#include "app/stack/toml_trivia.hpp"
#include "app/stack/validation.hpp"
#include "app/stack/value_reader.hpp"
#include "app/support/errors.hpp"
#include "app/support/input_file.hpp"

namespace heightstack {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t maxStackFileBytes = 64 << 20;

/// The keys of a layer that have an option, and so may stand at the top level too.
constexpr std::string_view defaultKeys[] = {"blend",    "range",    "unit",       "positive",
                                            "encoding", "raw_size", "byte_order", "variable"};

class StackReader {
 public:
  explicit StackReader(const fs::path& path) : values_(path.string(), true, folderOfStackFile(path)) {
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
      const bool isEscape = error.description().contains("escape");
      values_.fail(error.source(), fmt::format("{}{}", error.description(), isEscape ? "; write paths with /" : ""));
    }
    checkTopLevel();
    layerKeys_.emplace_back("layer");
    trivia_ = triviaOf(text);
  }

  Stack read(const LayerDefaults& typed) {
    Stack stack;
    values_.fill(root_, stack);
    trivia_.top.version = version();
    stack.written = writtenAs(trivia_.top, stack);
    usual_ = usualLayer(typed);
    stack.layers.reserve(std::min(trivia_.tables.size(), maxLayers));
    readLayers(root_, 0, true, stack.layers);
    readMaterials(stack.layers);
    for (std::size_t i = 0; i < stack.layers.size(); ++i) {
      const std::optional<LayerFault> fault = faultOf(stack.layers, i);
      if (!fault || fault->isTolerated) continue;
      const toml::node* node = tableOfLayer_[i]->get(fault->key);
      values_.fail((node != nullptr ? node : tableOfLayer_[i])->source(), fault->cause);
    }
    for (const toml::table* table : tablesUnder(root_, "output")) {
      OutputSettings& output = stack.outputs.emplace_back();
      values_.checkKeys(*table, keysIn<OutputSettings>());
      values_.fill(*table, output);
      output.written = writtenAs(triviaFor(*table), output);
    }
    readView(stack);
    return stack;
  }

 private:
  int version() const { return root_["version"].value_or(0); }

  void readView(Stack& stack) {
    const toml::node* node = root_.get("view");
    if (node == nullptr) return;
    const toml::table* table = node->as_table();
    if (table == nullptr) values_.fail(node->source(), "write [view], in single brackets");
    values_.checkKeys(*table, keysIn<ViewSettings>());
    values_.fill(*table, stack.view);
    if (table->contains("thickness")) stack.view.style.colouring = Colouring::thickness;
    if (table->contains("mask")) stack.view.style.colouring = Colouring::mask;
    stack.viewWritten = writtenAs(triviaFor(*table), stack.view);
  }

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
    known.insert(known.end(), {"version", "layer", "material", "output", "view"});
    std::ranges::copy(defaultKeys, std::back_inserter(known));
    values_.checkKeys(root_, known);
  }

  std::vector<const toml::table*> tablesUnder(const toml::table& parent, std::string_view key) const {
    std::vector<const toml::table*> tables;
    const toml::node* node = parent.get(key);
    if (node == nullptr || (node->is_array() && node->as_array()->empty())) return tables;
    if (!node->is_array_of_tables())
      values_.fail(node->source(),
                   fmt::format("write [[{}{}]], in double brackets", &parent == &root_ ? "" : "layer.", key));
    for (const toml::node& table : *node->as_array()) tables.push_back(table.as_table());
    return tables;
  }

  /// A typed option overrides the top level.
  LayerSettings usualLayer(const LayerDefaults& typed) const {
    LayerSettings usual;
    values_.fill(root_, usual);
    overlay(usual, typed.layer());
    usual.blend = typed.blend.value_or(usual.blend);
    return usual;
  }

  /// `startsTerrain` says that there is no ground beneath the first of the layers.
  // NOLINTNEXTLINE(misc-no-recursion): groups nest to a limited depth
  void readLayers(const toml::table& parent, int depth, bool startsTerrain, std::vector<LayerSettings>& layers) {
    for (const toml::table* table : tablesUnder(parent, "layer")) {
      if (depth > maxDepth) values_.fail(table->source(), fmt::format("groups can nest {} deep at most", maxDepth));
      const bool isBase = std::exchange(startsTerrain, false);
      LayerSettings layer = layerIn(*table, isBase);
      layer.depth = depth;
      const std::size_t first = layers.size();
      if (layer.group() != nullptr) readLayers(*table, depth + 1, isBase || layer.group()->isIsolated, layers);
      TomlTrivia trivia = triviaFor(*table);
      noteValues(trivia, layer, layers.size() > first, values_.folder());
      layer.written = {std::make_shared<const PackedTrivia>(trivia)};
      layers.push_back(std::move(layer));
      tableOfLayer_.push_back(table);
    }
  }

  void readMaterials(std::vector<LayerSettings>& layers) {
    for (const toml::table* table : tablesUnder(root_, "material")) {
      values_.checkKeys(*table, {std::from_range, Material::keys});
      LayerSettings& material = layers.emplace_back(LayerSettings{.name = "material", .content = Material{}});
      values_.fill(*table, material);
      TomlTrivia trivia = triviaFor(*table);
      noteValues(trivia, material, false, values_.folder());
      material.written = {std::make_shared<const PackedTrivia>(trivia)};
      tableOfLayer_.push_back(table);
    }
  }

  LayerSettings layerIn(const toml::table& table, bool isBase) const {
    values_.checkKeys(table, layerKeys_);
    const auto has = [&](std::string_view key) { return table.contains(key); };
    if (const auto sources =
            std::ranges::count_if(std::array{"file", "noise", "constant", "filter", "shape", "paint", "layer"}, has);
        sources != 1) {
      values_.fail(table.source(),
                   fmt::format(R"(a layer has one source, and this has {}: give it "file", "noise", )"
                               R"("constant", "filter", "shape" or "paint", or layers of its own under )"
                               "[[layer.layer]]",
                               sources == 0 ? "none" : std::to_string(sources)));
    }
    LayerSettings layer = usual_;
    if (!has("file"))
      layer = {
          .content = Group{has("blend")}, .range = has("noise") ? usual_.range : std::nullopt, .blend = usual_.blend};
    values_.fill(table, layer);
    if (!has("blend") && (isBase || has("paint"))) layer.blend = Blend::add;
    if (!has("blend") && layer.reshapesGround()) layer.blend = Blend::replace;
    if (!has("range") && layer.blend == Blend::multiply) layer.range.reset();
    if (!has("name")) layer.name = layer.nameOfSource();
    return layer;
  }

  /// Tables in a list on one line have no text of their own.
  TomlTrivia triviaFor(const toml::table& table) {
    auto found =
        table.is_inline() ? decltype(trivia_.tables)::node_type() : trivia_.tables.extract(table.source().begin.line);
    TomlTrivia trivia = found ? std::move(found.mapped()) : TomlTrivia{};
    trivia.origin = values_.placeOf(table.source());
    return trivia;
  }

  template <class Owner>
  SourceText writtenAs(TomlTrivia trivia, const Owner& owner) const {
    noteValues(trivia, owner, values_.folder());
    return {std::make_shared<const PackedTrivia>(trivia)};
  }

  ValueReader values_;
  toml::table root_;
  FileTrivia trivia_;
  LayerSettings usual_;
  std::vector<const toml::table*> tableOfLayer_;
  std::vector<std::string_view> layerKeys_ = keysIn<LayerSettings>();
};

}  // namespace

bool isStackFileName(const fs::path& path) { return extensionOf(path) == ".toml"; }

fs::path folderOfStackFile(const fs::path& path) { return weakly_canonical(absolute(path)).parent_path(); }

Stack readStackFile(const fs::path& path, const LayerDefaults& typed) { return StackReader(path).read(typed); }

}  // namespace heightstack
