#include "app/export/report.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "app/support/text.hpp"
#include "app/terrain/describe.hpp"

namespace heightstack {

std::string describeExport(const ExportReport& report) {
  if (report.files.empty()) return "this part has no tile to write";
  std::string text = report.files.front().string();
  if (report.files.size() > 1) text += " and " + counted(report.files.size() - 1, "other file");
  if (report.vrt) text += ", joined by " + report.vrt->string();
  if (extensionOf(report.files.front()) == ".geojson") return printable(text) + ": the shapes, at their final heights";
  text += ": " + describeGrid(report.grid);
  if (!report.heights.empty()) text += fmt::format(", heights {:g} to {:g} m", report.heights.low, report.heights.high);
  if (report.range)
    text += fmt::format(", greys over {:g} to {:g} {}", report.range->low, report.range->high, report.rangeUnit);
  if (report.mesh)
    text += fmt::format(", {} within {:g} m", counted(report.mesh->triangles, "triangle"), report.mesh->error);
  if (!report.materials.empty()) text += fmt::format(", materials from 0: {}", fmt::join(report.materials, ", "));
  text = printable(text);
  if (!report.engine) return text;
  text += fmt::format("\nTo import it into {}:", report.engine->name);
  for (auto [key, value] : report.engine->numbers) {
    std::ranges::replace(key, '_', ' ');
    text += fmt::format("\n  {:<16}{:.10g}", key, value);
  }
  return text;
}

}  // namespace heightstack
