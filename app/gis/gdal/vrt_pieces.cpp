#include "app/gis/gdal/vrt_pieces.hpp"

#include <cpl_minixml.h>

#include <algorithm>
#include <charconv>
#include <optional>

namespace heightstack::gdal {
namespace {

std::string_view textAt(const CPLXMLNode* node, const std::string& path) {
  return CPLGetXMLValue(node, path.c_str(), "");
}

std::optional<Rect> rectAt(const CPLXMLNode* source, const std::string& name) {
  std::array<int, 4> numbers{};
  for (std::size_t i = 0; const char* key : {".xOff", ".yOff", ".xSize", ".ySize"}) {
    const std::string_view text = textAt(source, name + key);
    if (text.empty() || text.size() > 8 || text.find_first_not_of("-0123456789") != std::string_view::npos)
      return std::nullopt;
    if (std::from_chars(text.begin(), text.end(), numbers[i++]).ec != std::errc()) return std::nullopt;
  }
  return Rect{numbers[0], numbers[1], numbers[0] + numbers[2], numbers[1] + numbers[3]};
}

std::optional<GisPiece> pieceOf(const CPLXMLNode* source, std::string_view nodata,
                                const std::filesystem::path& folder) {
  constexpr std::string_view harmless[] = {"SourceFilename", "SourceBand", "SourceProperties", "SrcRect",
                                           "DstRect",        "NODATA",     "resampling"};
  for (const CPLXMLNode* child = source->psChild; child != nullptr; child = child->psNext) {
    if (!std::ranges::contains(harmless, child->pszValue)) return std::nullopt;
  }
  const std::optional<Rect> from = rectAt(source, "SrcRect");
  const std::optional<Rect> to = rectAt(source, "DstRect");
  const bool keepsVoids = textAt(source, "NODATA").empty() || textAt(source, "NODATA") == nodata;
  if (!from || !to || from->left != 0 || from->top != 0 || from->size() != to->size() ||
      textAt(source, "SourceBand") != "1" || !keepsVoids)
    return std::nullopt;
  const std::filesystem::path file = textAt(source, "SourceFilename");
  return GisPiece{textAt(source, "SourceFilename.relativeToVRT") == "1" ? folder / file : file, *to};
}

}  // namespace

std::vector<GisPiece> plainPiecesOf(GDALDataset& vrt, const std::filesystem::path& path) {
  CSLConstList text = vrt.GetMetadata("xml:VRT");
  if (text == nullptr || vrt.GetRasterCount() != 1) return {};
  const CPLXMLTreeCloser root(CPLParseXMLString(text[0]));
  const CPLXMLNode* band = root ? CPLGetXMLNode(root.get(), "VRTRasterBand") : nullptr;
  if (band == nullptr || !textAt(root.get(), "subClass").empty() || !textAt(band, "subClass").empty()) return {};

  std::vector<GisPiece> pieces;
  for (const CPLXMLNode* child = band->psChild; child != nullptr; child = child->psNext) {
    const std::string_view kind = child->pszValue;
    if (!kind.ends_with("Source")) continue;
    const std::optional<GisPiece> piece = pieceOf(child, textAt(band, "NoDataValue"), path.parent_path());
    if (!piece || (kind != "SimpleSource" && kind != "ComplexSource")) return {};
    pieces.push_back(*piece);
  }
  return pieces;
}

std::vector<std::filesystem::path> unscaledSourcesOf(GDALDataset& vrt) {
  CSLConstList xml = vrt.GetMetadata("xml:VRT");
  const std::string_view text = xml ? xml[0] : "";
  for (const std::string_view tag :
       {"<ScaleRatio", "<ScaleOffset", "<Exponent", "<LUT", "<PixelFunction", "RawRaster"}) {
    if (text.contains(tag)) return {};
  }
  const CPLStringList names(vrt.GetFileList());
  std::vector<std::filesystem::path> sources;
  for (int i = 1; i < names.size(); ++i) {
    if (!hasExtensionAmong(names[i], ".ovr .xml .msk")) sources.emplace_back(names[i]);
  }
  return sources;
}

}  // namespace heightstack::gdal
