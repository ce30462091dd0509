#include "app/io/sidecar.hpp"

#include <fmt/format.h>

#include <fmt/ranges.h>
#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "app/raster/reader.hpp"
#include "app/stack/names.hpp"
#include "app/support/input_file.hpp"
#include "app/support/output_file.hpp"
#include "app/support/system.hpp"

namespace heightstack {
namespace {

using Json = nlohmann::ordered_json;

constexpr int version = 1;
constexpr std::size_t maxBytes = 1 << 20;
constexpr std::string_view knownKeys[] = {"version",    "width",     "height", "range",  "cell_size",
                                          "byte_order", "transform", "crs",    "flip_y", "shared_borders"};

class SidecarParser {
 public:
  explicit SidecarParser(const std::filesystem::path& path) : file_(path) {
    if (file_.size() > maxBytes) file_.fail("it is too large to be a sidecar");
    try {
      json_ = Json::parse(file_.head(maxBytes), nullptr, true, true);
    } catch (const Json::exception& error) {
      const std::string_view message = error.what();
      file_.fail(fmt::format("it is not valid JSON:{}", message.substr(message.find(']') + 1)));
    }
    if (!json_.is_object()) file_.fail("a sidecar is one JSON object");
  }

  Sidecar parse() const {
    if (json_.contains("version") && json_["version"] != version) {
      file_.fail(fmt::format("this program reads sidecars of version {}; update it, or correct \"version\"", version));
    }
    for (const auto& [key, value] : json_.items()) {
      if (!std::ranges::contains(knownKeys, key) && !valueNamed(key, presetNames)) {
        file_.fail(fmt::format("unknown key \"{}\"; a sidecar has {}", key, fmt::join(knownKeys, ", ")));
      }
    }
    Sidecar sidecar{.hasVersion = json_.contains("version")};
    if (json_.contains("width") || json_.contains("height")) sidecar.size = {side("width"), side("height")};
    if (json_.contains("range")) sidecar.range = range();
    if (json_.contains("cell_size")) sidecar.cellSize = cellSize();
    if (json_.contains("byte_order")) sidecar.byteOrder = byteOrder();
    if (json_.contains("transform")) sidecar.transform = transform();
    if (json_.contains("crs")) {
      if (!json_["crs"].is_string() || !sidecar.transform)
        expected("crs", R"(a string such as "EPSG:32633", beside a "transform")");
      sidecar.crs = json_["crs"];
    }
    sidecar.flipY = flag("flip_y").value_or(false);
    sidecar.sharesBorders = flag("shared_borders");
    return sidecar;
  }

 private:
  [[noreturn]] void expected(std::string_view key, std::string_view what) const {
    file_.fail(fmt::format("\"{}\" must be {}", key, what));
  }

  static bool isMetres(const Json& value) { return value.is_number() && std::abs(value.get<double>()) <= maxMetres; }
  static bool isPair(const Json& value) {
    return value.is_array() && value.size() == 2 && isMetres(value[0]) && isMetres(value[1]);
  }

  std::optional<bool> flag(const char* key) const {
    if (!json_.contains(key)) return std::nullopt;
    if (!json_[key].is_boolean()) expected(key, "true or false");
    return json_[key].get<bool>();
  }

  int side(const char* key) const {
    const double value = json_.contains(key) && json_[key].is_number() ? json_[key].get<double>() : 0;
    if (value < 1 || value > maxSide || value != std::floor(value)) {
      expected(key, fmt::format("a whole number from 1 to {}", maxSide));
    }
    return static_cast<int>(value);
  }

  Range range() const {
    const Json& value = json_["range"];
    if (!isPair(value)) expected("range", "the metres of black and of white, such as [0, 900]");
    return {value[0], value[1]};
  }

  std::array<double, 2> cellSize() const {
    const Json& given = json_["cell_size"];
    const Json value = given.is_number() ? Json::array({given, given}) : given;
    if (!isPair(value) || value[0] <= 0 || value[1] <= 0)
      expected("cell_size", "metres above zero, such as 2 or [2, 2]");
    return {value[0], value[1]};
  }

  Affine transform() const {
    const Json& value = json_["transform"];
    if (!value.is_array() || value.size() != 6 || !std::ranges::all_of(value, isMetres))
      expected("transform", "GDAL's six numbers");
    return {value.get<std::array<double, 6>>()};
  }

  std::endian byteOrder() const {
    for (const auto& [name, order] : byteOrderNames) {
      if (json_["byte_order"] == std::string(name)) return order;
    }
    expected("byte_order", R"("little" or "big")");
  }

  InputFile file_;
  Json json_;
};

}  // namespace

std::filesystem::path sidecarPathOf(const std::filesystem::path& raster) { return raster.string() + ".json"; }

std::vector<std::filesystem::path> worldFileNamesOf(const std::filesystem::path& raster) {
  const std::string own = extensionOf(raster);
  if (own.size() < 3) return {};
  std::vector<std::filesystem::path> names;
  for (std::string extension : {std::string{'.', own[1], own.back(), 'w'}, own + "w", std::string(".wld")}) {
    names.push_back(std::filesystem::path(raster).replace_extension(extension));
    std::ranges::transform(extension, extension.begin(), [](unsigned char letter) { return std::toupper(letter); });
    names.push_back(std::filesystem::path(raster).replace_extension(extension));
  }
  return names;
}

std::optional<std::filesystem::path> worldFileOf(const std::filesystem::path& raster) {
  const std::vector<std::filesystem::path> names = worldFileNamesOf(raster);
  const auto found = std::ranges::find_if(names, isThere);
  return found == names.end() ? std::nullopt : std::optional(*found);
}

std::optional<Sidecar> readSidecarOf(const std::filesystem::path& raster) {
  std::error_code error;
  std::filesystem::path path = sidecarPathOf(raster);
  // A link to a heightmap uses the sidecar of its target, unless it has its own.
  if (!exists(path, error) && is_symlink(raster, error)) path = sidecarPathOf(canonical(raster, error));
  if (!exists(path, error)) path = stagingPathOf(path, raster);
  if (!exists(path, error)) return std::nullopt;
  return SidecarParser(path).parse();
}

Json jsonOf(const EngineNumbers& engine) {
  Json json;
  for (const auto& [key, value] : engine.numbers) {
    json[key] = value == std::floor(value) ? Json(static_cast<std::int64_t>(value)) : Json(value);
  }
  return json;
}

std::string textOf(const Sidecar& sidecar) {
  Json json{{"version", version}};
  if (sidecar.size) json.update({{"width", sidecar.size->width}, {"height", sidecar.size->height}});
  if (sidecar.range) json["range"] = {sidecar.range->low, sidecar.range->high};
  if (sidecar.cellSize) json["cell_size"] = *sidecar.cellSize;
  if (sidecar.byteOrder) json["byte_order"] = nameOf(*sidecar.byteOrder);
  if (sidecar.transform) json["transform"] = sidecar.transform->terms;
  if (!sidecar.crs.empty()) json["crs"] = sidecar.crs;
  if (sidecar.flipY) json["flip_y"] = true;
  if (sidecar.sharesBorders) json["shared_borders"] = *sidecar.sharesBorders;
  if (sidecar.engine) json[sidecar.engine->name] = jsonOf(*sidecar.engine);
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace heightstack
