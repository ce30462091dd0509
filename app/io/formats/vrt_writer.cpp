#include "app/io/formats/vrt_writer.hpp"

#include <fmt/format.h>

#include "app/support/system.hpp"

namespace heightstack {
namespace {

constexpr std::string_view ownMark = "<!-- Heightstack writes this file again with its tiles. -->";

std::string asXmlText(std::string_view text) {
  std::string escaped;
  for (const char letter : text) {
    const bool isMarkup = std::string_view("&<>\t\n\r").contains(letter);
    escaped += isMarkup ? fmt::format("&#{};", static_cast<int>(letter)) : std::string(1, letter);
  }
  return escaped;
}

}  // namespace

std::string vrtTextOf(const std::filesystem::path& path, const OutputHeader& whole, std::span<const GisPiece> tiles) {
  constexpr std::string_view typeNames[] = {"Byte", "UInt16", "Float32"};
  const std::string_view type = typeNames[static_cast<int>(whole.type)];
  const Crs& crs = whole.place.crs;
  std::string text = fmt::format("<VRTDataset rasterXSize=\"{}\" rasterYSize=\"{}\">\n  {}\n", whole.size.width,
                                 whole.size.height, ownMark);
  if (crs.known()) text += fmt::format("  <SRS>{}</SRS>\n", asXmlText(fullWktOf(crs, path)));
  text += fmt::format(
      "  <GeoTransform>{}</GeoTransform>\n  <VRTRasterBand dataType=\"{}\" band=\"1\">\n"
      "    <NoDataValue>{}</NoDataValue>\n{}",
      fmt::join(whole.place.transform.terms, ", "), type, whole.type == SampleType::f32 ? "nan" : "0",
      whole.holdsHeights ? "    <UnitType>metre</UnitType>\n" : "");
  for (const auto& [file, place] : tiles) {
    // The prefix "./" stops GDAL from taking a name for a URL or a driver's prefix, and from trimming its spaces.
    text += fmt::format(R"(    <SimpleSource>
      <SourceFilename relativeToVRT="1">./{0}</SourceFilename>
      <SourceBand>1</SourceBand>
      <SourceProperties RasterXSize="{1}" RasterYSize="{2}" DataType="{3}"/>
      <SrcRect xOff="0" yOff="0" xSize="{1}" ySize="{2}"/>
      <DstRect xOff="{4}" yOff="{5}" xSize="{1}" ySize="{2}"/>
    </SimpleSource>
)",
                        asXmlText(file.filename().string()), place.size().width, place.size().height, type, place.left,
                        place.top);
  }
  return text + "  </VRTRasterBand>\n</VRTDataset>\n";
}

bool joinsOnlyItsTiles(const std::filesystem::path& path) {
  constexpr std::size_t mostBytes = 64 << 20;
  const std::string text = isReadable(path) && is_regular_file(path) ? InputFile(path).head(mostBytes) : "";
  const std::string tile = asXmlText(path.stem().string()) + "_x";
  int sources = 0;
  for (std::size_t at = text.find("<SourceFilename"); at != std::string::npos;
       at = text.find("<SourceFilename", at + 1)) {
    const std::string_view name = std::string_view(text).substr(text.find('>', at) + 1);
    if (!name.starts_with(tile) && !name.starts_with("./" + tile)) return false;
    ++sources;
  }
  return sources > 0;
}

bool isOwnVrt(const std::filesystem::path& path) {
  return isReadable(path) && is_regular_file(path) && InputFile(path).head(256).contains(ownMark);
}

}  // namespace heightstack
