// The words for each setting's values, declared once for options, files and panels.
#pragma once

#include <bit>
#include <span>
#include <string_view>

#include "app/stack/stack.hpp"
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
    {"add", Blend::add},           {"subtract", Blend::subtract}, {"difference", Blend::difference},
    {"multiply", Blend::multiply}, {"replace", Blend::replace},   {"min", Blend::min},
    {"max", Blend::max},
};

template <class Value>
constexpr std::string_view nameIn(std::span<const Named<Value>> names, Value value) {
  for (const Named<Value>& named : names) {
    if (named.value == value) return named.name;
  }
  return {};
}

constexpr std::string_view nameOf(Layout layout) { return nameIn<Layout>(layoutNames, layout); }
constexpr std::string_view nameOf(Device device) { return nameIn<Device>(deviceNames, device); }
constexpr std::string_view nameOf(Blend blend) { return nameIn<Blend>(blendNames, blend); }

}  // namespace heightstack
