// How a setting is declared: its key, its help, and what its numbers may be.
#pragma once

#include <climits>
#include <cstdint>
#include <string_view>
#include <tuple>
#include <type_traits>

#include "app/raster/range.hpp"

namespace heightstack {

/// What the numbers of a setting may be.
struct Quantity {
  double low = 0;
  double high = 0;
  std::string_view unit;
  std::string_view wordForZero;
  bool isVertical = false;
};

namespace quantities {
inline constexpr Quantity metres{-maxMetres, maxMetres, "m"};
inline constexpr Quantity distance{0, maxMetres, "m"};
inline constexpr Quantity length{1e-6, maxMetres, "m"};
inline constexpr Quantity rise{0, maxMetres, "m", {}, true};
inline constexpr Quantity factor{-maxMetres, maxMetres};
inline constexpr Quantity share{0, 1};
inline constexpr Quantity seed{INT_MIN, INT_MAX};
}  // namespace quantities

enum class OutputScope : std::uint8_t;

struct SettingInfo {
  std::string_view key;
  std::string_view help;
  Quantity quantity;
  bool required = false;
  OutputScope scope{};  ///< Of a setting of outputs: which of them take it.
};

template <class Owner, class Value>
struct Setting : SettingInfo {
  constexpr Setting(Value Owner::* pointer, SettingInfo info) : SettingInfo(info), member(pointer) {}

  // nvcc puts a plain member pointer in parentheses, which the host's compiler warns of.
  using Member = Value Owner::*;
  Member member;
};

/// A tuple of the settings of a struct, which the struct may give itself. One with no key lends its own settings to its
/// owner's table.
template <class Owner>
inline constexpr auto settingsOf = [] {
  if constexpr (requires { Owner::settings(); }) {
    return Owner::settings();
  } else {
    return nullptr;
  }
}();

template <class Value>
concept HasSettings = !std::is_null_pointer_v<std::remove_const_t<decltype(settingsOf<Value>)>>;

}  // namespace heightstack
