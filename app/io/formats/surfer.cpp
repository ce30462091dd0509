#include "app/io/formats/surfer.hpp"

#include <utility>

#include "app/io/formats/text_grid.hpp"
#include "app/io/place_from_beside.hpp"

namespace heightstack {
namespace {

/// Rows run from south to north, and the header gives the places of the outermost samples. Blanks are past 1e38.
class SurferTextReader final : public TextGridReader {
 public:
  explicit SurferTextReader(InputFile file) : TextGridReader(std::move(file)) {
    tokens_.next();
    std::array<double, 8> fields{};
    for (double& field : fields) field = tokens_.numberIn<double>(tokens_.next());
    const auto [columns, rows, west, east, south, north, lowest, highest] = fields;
    describe("Surfer", columns, rows);
    const Point cell{(east - west) / (columns - 1), (north - south) / (rows - 1)};
    header_.georeference = Georeference{{{west - cell.x / 2, cell.x, 0, south - cell.y / 2, 0, cell.y}}};
  }
};

}  // namespace

bool isSurferText(std::string_view head) {
  return head.starts_with("DSAA") || head.starts_with(
                                         "\xef\xbb\xbf"
                                         "DSAA");
}

ReaderPointer openSurferText(Source source) {
  const std::filesystem::path path = source.file.path();
  return withAuxMetadata(std::make_unique<SurferTextReader>(std::move(source.file)), path);
}

}  // namespace heightstack
