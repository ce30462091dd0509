#include "app/stack/material_sets.hpp"

#include <cmath>

#include "app/support/rounding.hpp"

namespace heightstack {
namespace {

double twoDigitsOf(double value) { return roundedToScale(value, 10 * value); }

class SetMaker {
 public:
  SetMaker(const Landscape& landscape, std::span<const LayerSettings> layers)
      : landscape_(landscape),
        layers_(layers),
        hasSea_(landscape.water > landscape.heights.low && landscape.water < landscape.heights.high),
        shore_(hasSea_ ? landscape.water.value_or(0) : landscape.heights.low),
        relief_(twoDigitsOf(std::max(landscape.heights.high - shore_, landscape.length / 200))) {}

  void add(const char* name, std::uint32_t rgb, Masks masks = {}, double opacity = 1) {
    const auto byte = [&](int shift) { return static_cast<std::uint8_t>(rgb >> shift); };
    materials_.push_back({.name = name,
                          .content = Material{},
                          .opacity = opacity,
                          .masks = std::move(masks),
                          .colour = Colour{{byte(16), byte(8), byte(0)}}});
  }

  /// Heights are shares of the relief. The interval reaches far above today's peaks.
  MaskSettings above(double share, double fade) const {
    return {.height = Range{std::round(shore_ + share * relief_), std::round(shore_ + (share + 10) * relief_)},
            .falloff = fade / 10};
  }
  static MaskSettings steeperThan(double degrees, double fade) {
    return {.slope = Range{degrees, 90}, .falloff = twoDigitsOf(fade / (90 - degrees))};
  }
  MaskSettings patches(double shareOfLength, int seed) const {
    return {.noise =
                Noise{.wavelength = twoDigitsOf(shareOfLength * landscape_.length), .seed = seed, .roughness = 0.65}};
  }
  /// Selects ridges, or with a negative depth, which is a share of the relief, hollows.
  MaskSettings standingOut(double share) const {
    const double least = twoDigitsOf(std::abs(share) * relief_);
    return {.convexity = share > 0 ? Range{least, twoDigitsOf(100 * least)} : Range{-twoDigitsOf(100 * least), -least},
            .falloff = 0.012};
  }

  void addSediment(const char* name, std::uint32_t rgb, double opacity) {
    if (std::ranges::none_of(layers_, &LayerSettings::movesSoil)) return;
    const double least = twoDigitsOf(relief_ / 100);
    add(name, rgb, {{.deposit = Range{least, twoDigitsOf(100 * least)}, .falloff = 0.009}}, opacity);
  }

  void addBeach(std::uint32_t rgb) {
    if (!hasSea_) return;
    const double top = shore_ + twoDigitsOf(std::min(relief_ / 80, 5.0));
    const double depth = twoDigitsOf(2 * (top - landscape_.heights.low));
    add("beach", rgb, {{.height = Range{top - depth, top}, .falloff = twoDigitsOf((top - shore_) / depth)}});
  }

  void addBeds(const char* name, std::uint32_t rgb, std::initializer_list<ShapeType> types) {
    Masks masks;
    for (const LayerSettings& layer : layers_) {
      if (layer.shape() != nullptr && std::ranges::contains(types, layer.shape()->type))
        masks.push_back({.layer = layer.name});
    }
    if (!masks.empty()) add(name, rgb, std::move(masks));
  }

  std::vector<LayerSettings> finish(std::uint32_t sand) {
    addBeach(sand);
    addBeds("river bed", 0x4f7383, {ShapeType::river});
    addBeds("gravel", 0xb9ab92, {ShapeType::road, ShapeType::pad});
    return std::move(materials_);
  }

 private:
  Landscape landscape_;
  std::span<const LayerSettings> layers_;
  bool hasSea_;
  double shore_;
  double relief_;
  std::vector<LayerSettings> materials_;
};

}  // namespace

std::vector<LayerSettings> materialsOf(MaterialSet set, const Landscape& landscape,
                                       std::span<const LayerSettings> layers) {
  SetMaker maker(landscape, layers);
  switch (set) {
    case MaterialSet::temperate:
      maker.add("grass", 0x55793a);
      maker.add("meadow", 0x93a052, {maker.patches(0.08, 1)}, 0.8);
      maker.add("heath", 0x8a7f56, {maker.above(0.7, 0.35)}, 0.85);
      maker.add("forest", 0x2c4c29, {maker.standingOut(-0.005)}, 0.9);
      maker.addSediment("soil", 0x9a9460, 0.6);
      maker.add("rock", 0x7d756a, {SetMaker::steeperThan(44, 11)});
      return maker.finish(0xcdbf94);
    case MaterialSet::alpine:
      maker.add("grass", 0x587a3e);
      maker.add("forest", 0x294528, {maker.patches(0.06, 2), maker.standingOut(-0.005)}, 0.9);
      maker.add("tundra", 0x8b8264, {maker.above(0.5, 0.25)});
      maker.addSediment("scree", 0x9c968a, 0.55);
      maker.add("snow", 0xf1f4f8, {maker.above(0.68, 0.1)});
      maker.add("rock", 0x686360, {SetMaker::steeperThan(45, 10)});
      return maker.finish(0xa8a296);
    case MaterialSet::desert:
      maker.add("sand", 0xd6b27c);
      maker.add("hardpan", 0xb58455, {maker.patches(0.1, 3)}, 0.9);
      maker.add("sandstone", 0xa8603c, {SetMaker::steeperThan(30, 18)});
      maker.add("varnish", 0x66412f, {maker.standingOut(0.01)}, 0.7);
      maker.addSediment("wash", 0xe6d2a6, 0.9);
      return maker.finish(0xeadcb4);
    case MaterialSet::island: break;
  }
  maker.add("grass", 0x57873a);
  maker.add("savanna", 0xa3ab55, {maker.patches(0.07, 4)}, 0.8);
  maker.add("highland", 0x6f7440, {maker.above(0.7, 0.45)}, 0.8);
  maker.add("jungle", 0x21502b, {maker.standingOut(-0.005)}, 0.92);
  maker.add("rock", 0x6f6559, {SetMaker::steeperThan(46, 12)});
  return maker.finish(0xe6d6a6);
}

}  // namespace heightstack
