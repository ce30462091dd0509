// These parse the values of options. Each throws UsageError with the form that it expects.
#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <string_view>

#include "app/export/output_plan.hpp"
#include "app/raster/range.hpp"
#include "app/stack/names.hpp"
#include "app/stack/view.hpp"
#include "app/support/errors.hpp"
#include "app/support/text.hpp"

namespace heightstack {

int parseCount(std::string_view text, int least);
double parsePositive(std::string_view text);
double parseArea(std::string_view text);
double parseHeight(std::string_view text);
Section parseSection(std::string_view text);
double parseWithin(std::string_view text, double low, double high);
double parseCellSize(std::string_view text);
GridBounds parseBounds(std::string_view text);
Size parseSize(std::string_view text);
Range parseRange(std::string_view text);
Direction parseDirection(std::string_view text);
std::array<int, 2> parseCell(std::string_view text);
Share parseShare(std::string_view text);
/// Parses a size such as "512M", in powers of 1024.
std::size_t parseBytes(std::string_view text);

template <class Value, std::size_t Count>
Value parseName(std::string_view text, const Named<Value> (&names)[Count]) {
  if (const std::optional<Value> value = valueNamed(text, names)) return *value;
  throw UsageError(choicesOf(names));
}

}  // namespace heightstack
