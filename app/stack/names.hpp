// The words for each setting's values, declared once for options, files and panels.
#pragma once

#include <bit>
#include <optional>
#include <string>
#include <string_view>

#include "app/stack/stack.hpp"
#include "app/support/text.hpp"
#include "kernels/backend.hpp"

namespace heightstack {

template <class Value>
struct Named {
  std::string_view name;
  Value value;
};

inline constexpr Named<Layout> layoutNames[] = {{"table", Layout::table}, {"array", Layout::array}};
inline constexpr Named<Device> deviceNames[] = {{"cpu", Device::cpu}, {"cuda", Device::cuda}};
inline constexpr Named<std::endian> byteOrderNames[] = {{"little", std::endian::little}, {"big", std::endian::big}};
inline constexpr Named<Encoding> encodingNames[] = {{"terrain-rgb", Encoding::terrainRgb},
                                                    {"terrarium", Encoding::terrarium}};
inline constexpr Named<Blend> blendNames[] = {
    {"add", Blend::add},           {"subtract", Blend::subtract},    {"difference", Blend::difference},
    {"multiply", Blend::multiply}, {"replace", Blend::replace},      {"min", Blend::min},
    {"max", Blend::max},           {"smooth-min", Blend::smoothMin}, {"smooth-max", Blend::smoothMax},
};
inline constexpr Named<Filter> filterNames[] = {{"nearest", Filter::nearest},
                                                {"bilinear", Filter::bilinear},
                                                {"cubic", Filter::cubic},
                                                {"average", Filter::average}};
inline constexpr Named<NoiseType> noiseNames[] = {
    {"fbm", NoiseType::fbm}, {"ridged", NoiseType::ridged}, {"billow", NoiseType::billow}};
inline constexpr Named<Channel> channelNames[] = {
    {"r", Channel::red}, {"g", Channel::green}, {"b", Channel::blue}, {"a", Channel::alpha}};
inline constexpr Named<Align> alignNames[] = {{"none", Align::none}, {"median", Align::median}};
inline constexpr Named<Stable> stableNames[] = {
    {"all", Stable::all}, {"inside", Stable::inside}, {"outside", Stable::outside}};
inline constexpr Named<Positive> positiveNames[] = {{"up", Positive::up}, {"down", Positive::down}};
inline constexpr Named<LengthUnit> unitNames[] = {{"m", LengthUnit::metre},          {"ft", LengthUnit::foot},
                                                  {"us-ft", LengthUnit::surveyFoot}, {"km", LengthUnit::kilometre},
                                                  {"dm", LengthUnit::decimetre},     {"cm", LengthUnit::centimetre},
                                                  {"mm", LengthUnit::millimetre},    {"fathom", LengthUnit::fathom}};
inline constexpr Named<Preset> presetNames[] = {
    {"unreal", Preset::unreal}, {"unity", Preset::unity}, {"godot", Preset::godot}, {"blender", Preset::blender}};
inline constexpr Named<MapKind> mapNames[] = {{"hillshade", MapKind::hillshade},
                                              {"slope", MapKind::slope},
                                              {"normal", MapKind::normal},
                                              {"normal-opengl", MapKind::normalOpenGl},
                                              {"normal-directx", MapKind::normalDirectX},
                                              {"aspect", MapKind::aspect},
                                              {"convexity", MapKind::convexity},
                                              {"occlusion", MapKind::occlusion},
                                              {"flow", MapKind::flow},
                                              {"basins", MapKind::basins},
                                              {"pit-depth", MapKind::pitDepth},
                                              {"wear", MapKind::wear},
                                              {"deposit", MapKind::deposit},
                                              {"top-layer", MapKind::topLayer},
                                              {"weights", MapKind::weights},
                                              {"mask", MapKind::mask},
                                              {"materials", MapKind::materials},
                                              {"color", MapKind::colour}};

inline constexpr Named<Colouring> colouringNames[] = {{"materials", Colouring::materials},
                                                      {"height", Colouring::height},
                                                      {"slope", Colouring::slope},
                                                      {"layer", Colouring::layer},
                                                      {"plain", Colouring::plain},
                                                      {"thickness", Colouring::thickness},
                                                      {"mask", Colouring::mask}};
inline constexpr Named<Ramp> rampNames[] = {
    {"natural", Ramp::natural}, {"safe", Ramp::safe}, {"diverging", Ramp::diverging}};
inline constexpr Named<FrameShape> frameShapeNames[] = {{"rectangle", FrameShape::rectangle},
                                                        {"ellipse", FrameShape::ellipse}};
inline constexpr Named<ShapeType> shapeNames[] = {
    {"road", ShapeType::road}, {"river", ShapeType::river}, {"ridge", ShapeType::ridge}, {"pad", ShapeType::pad}};

/// These return all the names of a value's type.
constexpr auto& namesOf(Layout /*any*/) { return layoutNames; }
constexpr auto& namesOf(Device /*any*/) { return deviceNames; }
constexpr auto& namesOf(std::endian /*any*/) { return byteOrderNames; }
constexpr auto& namesOf(Encoding /*any*/) { return encodingNames; }
constexpr auto& namesOf(Blend /*any*/) { return blendNames; }
constexpr auto& namesOf(Filter /*any*/) { return filterNames; }
constexpr auto& namesOf(NoiseType /*any*/) { return noiseNames; }
constexpr auto& namesOf(Channel /*any*/) { return channelNames; }
constexpr auto& namesOf(Align /*any*/) { return alignNames; }
constexpr auto& namesOf(Stable /*any*/) { return stableNames; }
constexpr auto& namesOf(Positive /*any*/) { return positiveNames; }
constexpr auto& namesOf(LengthUnit /*any*/) { return unitNames; }
constexpr auto& namesOf(Preset /*any*/) { return presetNames; }
constexpr auto& namesOf(MapKind /*any*/) { return mapNames; }
constexpr auto& namesOf(Colouring /*any*/) { return colouringNames; }
constexpr auto& namesOf(Ramp /*any*/) { return rampNames; }
constexpr auto& namesOf(FrameShape /*any*/) { return frameShapeNames; }
constexpr auto& namesOf(ShapeType /*any*/) { return shapeNames; }

template <class Value>
concept HasNames = requires(Value value) { namesOf(value); };

template <HasNames Value>
constexpr std::string_view nameOf(Value value) {
  for (const Named<Value>& named : namesOf(value)) {
    if (named.value == value) return named.name;
  }
  return {};
}

/// Normalises a name, so that letter case does not matter and `_` or a space stands for `-`.
inline std::string asName(std::string_view text) {
  std::string word = lowerCase(text);
  for (char& letter : word) letter = letter == '_' || letter == ' ' ? '-' : letter;
  return word;
}

template <class Value, std::size_t Count>
std::optional<Value> valueNamed(std::string_view text, const Named<Value> (&names)[Count]) {
  if constexpr (std::is_same_v<Value, LengthUnit>) return unitNamed(text);
  const std::string word = asName(text);
  for (const Named<Value>& named : names) {
    if (named.name == word) return std::optional<Value>(std::in_place, named.value);
  }
  return std::nullopt;
}

/// Joins the names, as in "table|array".
template <class Value, std::size_t Count>
std::string choicesOf(const Named<Value> (&names)[Count]) {
  std::string choices;
  for (const Named<Value>& named : names) choices.append(choices.empty() ? "" : "|").append(named.name);
  return choices;
}

}  // namespace heightstack
