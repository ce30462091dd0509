#include "app/io/products.hpp"

#include <algorithm>

#include "app/support/text.hpp"

namespace heightstack {
namespace {

bool isModelPart(std::string_view part) { return part == "dem" || part == "dsm" || part == "dtm"; }

bool isAuxiliaryPart(std::string_view part) {
  static const std::vector<std::string_view> parts = wordsIn(
      "num swb "                                                                   // ASTER and NASADEM
      "msk stk "                                                                   // ALOS
      "edm flm hem wbm ql "                                                        // Copernicus
      "bitmask browse count countmt datamask mad matchtag maxdate mindate ortho "  // ArcticDEM and REMA
      "hillshade");
  return std::ranges::contains(parts, part);
}

}  // namespace

ProductName productNameOf(const std::filesystem::path& file) {
  ProductName name{lowerCase(stemOf(file))};
  std::string& stem = name.product;
  // GEBCO marks its grid of source types in the middle of the name.
  if (const std::size_t at = (stem + "_").find("_tid_"); at != std::string::npos) {
    stem.erase(at, 4);
    name.isAuxiliary = true;
  }
  bool isLast = true;
  for (std::size_t at = stem.rfind('_'); at != std::string::npos; at = stem.rfind('_'), isLast = false) {
    const std::string part = stem.substr(at + 1);
    // Copernicus names one of its previews `_DEM_ABS_QL`.
    if (!isModelPart(part) && !isAuxiliaryPart(part) && (isLast || part != "abs")) break;
    if (isLast && isModelPart(part)) name.model = part;
    if (isLast && isAuxiliaryPart(part)) name.isAuxiliary = true;
    stem.resize(at);
  }
  return name;
}

}  // namespace heightstack
