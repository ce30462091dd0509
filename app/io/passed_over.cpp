#include "app/io/passed_over.hpp"

#include <algorithm>

#include "app/io/formats/esri_ascii.hpp"
#include "app/io/inputs.hpp"
#include "app/support/system.hpp"
#include "app/support/text.hpp"

namespace heightstack {
namespace {

namespace fs = std::filesystem;

bool looksLikeTextGrid(const fs::path& file) {
  const std::string head = InputFile(file).head(4096);
  const auto isNumeric = [](char letter) { return std::string_view("0123456789+-.,; \t\r\n").contains(letter); };
  constexpr std::size_t leastText = 64;
  return isEsriAscii(head) ||
         (head.size() > leastText && 10 * std::ranges::count_if(head, isNumeric) > 8 * std::ssize(head));
}

}  // namespace

bool isSidecarName(const fs::path& file) {
  return hasExtensionAmong(file,
                           ".xml .ovr .msk .aux .rrd .prj .hdr .stx .lbl .sgrd .mgrd .rdc .json .meta .import .wld "
                           ".tfw .tifw .tiffw .pgw .pngw .jgw .jpgw .bpw .bmpw .j2w") ||
         (hasExtensionAmong(file, ".adf") && !isHeightmapName(file));
}

bool mayHoldHeights(const fs::path& file) {
  if (isSidecarName(file) || !isReadable(file) || !is_regular_file(file)) return false;
  if (!file.has_extension() || hasExtensionAmong(file, ".txt .csv .tsv")) return looksLikeTextGrid(file);
  return !hasExtensionAmong(file,
                            ".md .pdf .html .htm .doc .docx .odt .xls .xlsx .log .ini .yml .yaml .toml .sh .py .bat "
                            ".shp .shx .dbf .cpg .qix .sbn .sbx .geojson .kml .kmz .gpx .qgs .qgz .qml .sld .num "
                            ".md5 .sha256 .svg .db .blend .blend1 .psd .xcf .kra .glb .obj .mtl .stl .fbx .bak ~");
}

bool isZarrStore(const fs::path& folder) {
  return std::ranges::any_of(std::array{".zgroup", ".zarray", "zarr.json"},
                             [&](const char* name) { return isThere(folder / name); });
}

bool holdsHeightmapsBeneath(const fs::path& folder) {
  // The search is limited, since a project's folder can hold very many files and a download has its model near the top.
  constexpr int deepest = 3;
  constexpr int mostEntries = 10'000;
  std::error_code error;
  fs::recursive_directory_iterator entry(folder, fs::directory_options::skip_permission_denied, error);
  for (int seen = 0; !error && entry != end(entry) && seen < mostEntries; entry.increment(error), ++seen) {
    if (isHeightmapName(entry->path())) return true;
    if (entry.depth() >= deepest || entry->path().filename().string().starts_with('.'))
      entry.disable_recursion_pending();
  }
  return false;
}

}  // namespace heightstack
