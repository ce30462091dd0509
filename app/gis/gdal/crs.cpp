#include "app/gis/gdal/crs.hpp"

#include <cpl_string.h>
#include <fmt/core.h>

#include <algorithm>
#include <memory>
#include <mutex>
#include <stdexcept>
#include <vector>

#include "app/raster/units.hpp"

namespace heightstack::gdal {
namespace {

OGRSpatialReference referenceFrom(const std::string& wkt) {
  OGRSpatialReference reference;
  reference.importFromWkt(wkt.c_str());
  reference.SetAxisMappingStrategy(OAMS_TRADITIONAL_GIS_ORDER);
  return reference;
}

std::string textOf(const char* text) { return text ? text : ""; }

void describeHeights(const OGRSpatialReference& reference, Crs& crs) {
  if (reference.IsCompound() == 0) {
    if (reference.GetAxesCount() == 3) crs.verticalDatum = ellipsoidDatum;
    return;
  }
  crs.verticalUnit = reference.GetTargetLinearUnits("VERT_CS");
  crs.verticalDatum = textOf(reference.GetAttrValue("VERT_DATUM"));
  if (crs.verticalDatum.starts_with("unknown") || crs.verticalDatum.starts_with("Unknown")) crs.verticalDatum.clear();
  OGRAxisOrientation direction = OAO_Up;
  reference.GetAxis(nullptr, 2, &direction);
  crs.countsDepth = direction == OAO_Down;
  const OGR_SRSNode* node = reference.GetAttrNode("VERT_CS");
  if (crs.verticalDatum.empty() || node == nullptr) return;

  OGRSpatialReference vertical;
  vertical.SetRoot(node->Clone());
  // Results are heights in metres, whatever the file holds.
  if (crs.verticalUnit != 1 || crs.countsDepth) {
    const std::unique_ptr<OGR_SRSNode> metric(node->Clone());
    metric->GetChild(0)->SetValue((crs.verticalDatum + " height").c_str());
    for (const char* outdated : {"AUTHORITY", "UNIT", "AXIS"}) metric->DestroyChild(metric->FindChild(outdated));
    auto unit = std::make_unique<OGR_SRSNode>();
    const char* metre = R"(UNIT["metre",1,AUTHORITY["EPSG","9001"]])";
    unit->importFromWkt(&metre);
    metric->InsertChild(unit.release(), 2);
    vertical.SetRoot(metric->Clone());
  }
  crs.verticalWkt = wktOf(vertical, "WKT2_2019");
}

class Transformer {
 public:
  Transformer(const Crs& from, const Crs& to) {
    const OGRSpatialReference source = horizontalOf(from);
    const OGRSpatialReference target = horizontalOf(to);
    transformation_.reset(OGRCreateCoordinateTransformation(&source, &target));
    if (!transformation_) throw std::runtime_error(fmt::format("PROJ knows no way from {} to {}", from.name, to.name));
    transformation_->SetEmitErrors(false);
  }

  void apply(std::span<Point> points) {
    std::vector<double> x;
    std::vector<double> y;
    for (const Point point : points) {
      x.push_back(point.x);
      y.push_back(point.y);
    }
    std::vector<int> found(points.size());
    const std::scoped_lock lock(mutex_);
    transformation_->Transform(static_cast<int>(points.size()), x.data(), y.data(), nullptr, found.data());
    for (std::size_t i = 0; i < points.size(); ++i)
      points[i] = found[i] != 0 && std::isfinite(x[i] + y[i]) ? Point{x[i], y[i]} : Point{NAN, NAN};
  }

 private:
  std::mutex mutex_;
  std::unique_ptr<OGRCoordinateTransformation> transformation_;
};

}  // namespace

std::string wktOf(const OGRSpatialReference& reference, const std::string& format) {
  const std::string option = "FORMAT=" + format;
  const char* const options[] = {option.c_str(), nullptr};
  char* text = nullptr;
  const OGRErr status = reference.exportToWkt(&text, options);
  const std::unique_ptr<char, void (*)(void*)> owner(text, VSIFree);
  if (status != OGRERR_NONE)
    throw std::runtime_error(fmt::format("{} cannot be written as {}", textOf(reference.GetName()), format));
  return text;
}

Crs crsOf(const OGRSpatialReference& reference) {
  Crs crs;
  if (reference.IsEmpty()) return crs;
  describeHeights(reference, crs);
  OGRSpatialReference horizontal(reference);
  if (horizontal.IsCompound() != 0) horizontal.StripVertical();
  if (horizontal.GetAxesCount() == 3) horizontal.DemoteTo2D(nullptr);
  crs.geographic = horizontal.IsGeographic() != 0;
  crs.unit = crs.geographic ? horizontal.GetAngularUnits() : horizontal.GetLinearUnits();
  // A local system has a unit, and no place on the Earth.
  if (!crs.geographic && horizontal.IsProjected() == 0) return crs;
  crs.wkt = wktOf(horizontal, "WKT2_2019");
  crs.name = textOf(horizontal.GetName());
  if (const char* code = horizontal.GetAuthorityCode(nullptr)) {
    crs.code = fmt::format("{}:{}", textOf(horizontal.GetAuthorityName(nullptr)), code);
    crs.name += " (" + crs.code + ")";
  }
  crs.semiMajorAxis = horizontal.GetSemiMajor();
  crs.flattening = 1 - horizontal.GetSemiMinor() / crs.semiMajorAxis;
  return crs;
}

Crs crsFrom(const std::string& text) {
  OGRSpatialReference reference;
  if (reference.SetFromUserInput(text.c_str(), OGRSpatialReference::SET_FROM_USER_INPUT_LIMITATIONS_get()) ==
      OGRERR_NONE)
    return crsOf(reference);

  // The text may be in Arc/Info's older form, which has a keyword on each line.
  CPLStringList lines(CSLTokenizeString2(text.c_str(), "\r\n", 0));
  if (lines.empty() || reference.importFromESRI(lines.List()) != OGRERR_NONE)
    throw std::invalid_argument("GDAL does not know this CRS");
  Crs crs = crsOf(reference);
  for (int i = 0; i < lines.size(); ++i) {
    const CPLString line = CPLString(lines[i]).tolower();
    if (const std::size_t start = line.find_first_not_of(" \t", 6); line.starts_with("zunits") && start < line.size())
      crs.verticalUnit = metresIn(line.substr(start)).value_or(0);
  }
  return crs;
}

OGRSpatialReference horizontalOf(const Crs& crs) { return referenceFrom(crs.wkt); }

OGRSpatialReference compoundOf(const Crs& crs) {
  OGRSpatialReference horizontal = horizontalOf(crs);
  if (crs.verticalWkt.empty() && crs.statesDatum()) horizontal.PromoteTo3D(nullptr);
  if (crs.verticalWkt.empty()) return horizontal;
  const OGRSpatialReference vertical = referenceFrom(crs.verticalWkt);
  OGRSpatialReference whole;
  whole.SetCompoundCS((textOf(horizontal.GetName()) + " + " + textOf(vertical.GetName())).c_str(), &horizontal,
                      &vertical);
  return whole;
}

bool areSame(const Crs& a, const Crs& b) {
  return cachedFor<bool>(a, b, [&] {
    const OGRSpatialReference other = horizontalOf(b);
    const char* const options[] = {"IGNORE_DATA_AXIS_TO_SRS_AXIS_MAPPING=YES",
                                   "CRITERION=EQUIVALENT_EXCEPT_AXIS_ORDER_GEOGCRS", nullptr};
    return horizontalOf(a).IsSame(&other, options) != 0;
  });
}

Mapping transformation(const Crs& from, const Crs& to) {
  return cachedFor<Mapping>(from, to, [&]() -> Mapping {
    return [transformer = std::make_shared<Transformer>(from, to)](std::span<Point> points) {
      transformer->apply(points);
    };
  });
}

void unproject(const Crs& crs, std::span<Point> points) {
  try {
    const auto geographic = cachedFor<Crs>(crs, {}, [&] {
      const OGRSpatialReference projected = horizontalOf(crs);
      OGRSpatialReference base;
      base.CopyGeogCSFrom(&projected);
      return crsOf(base);
    });
    transformation(crs, geographic)(points);
    for (Point& point : points) point = {point.x * geographic.unit, point.y * geographic.unit};
  } catch (const std::runtime_error&) {
    std::ranges::fill(points, Point{NAN, NAN});  // PROJ has no inverse for some projections.
  }
}

}  // namespace heightstack::gdal
