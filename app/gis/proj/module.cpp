#include <proj.h>

#include <map>
#include <memory>
#include <mutex>

#include "app/gis/projections.hpp"

namespace heightstack {
namespace {

using Object = std::unique_ptr<PJ, PJ* (*)(PJ*)>;

Object owned(PJ* object) { return {object, proj_destroy}; }

struct Unprojection {
  Object operation = owned(nullptr);
  double radians = 0;  ///< In one unit of what it gives.
};

/// One context, since each would open the database again.
struct Session {
  Session() {
    proj_log_level(context, PJ_LOG_NONE);
    proj_context_set_enable_network(context, 0);
  }

  std::mutex mutex;
  PJ_CONTEXT* context = proj_context_create();
  std::map<int, std::optional<Crs>> systems;
  std::map<std::string, Unprojection> unprojections;
};

/// Never destroyed, since PROJ's own statics may be gone by then.
Session& session() {
  static auto* const only = new Session;
  return *only;
}

double unitOf(PJ_CONTEXT* context, const PJ* system) {
  double unit = 0;
  proj_cs_get_axis_info(context, owned(proj_crs_get_coordinate_system(context, system)).get(), 0, nullptr, nullptr,
                        nullptr, &unit, nullptr, nullptr, nullptr);
  return unit;
}

std::optional<Crs> lookUp(PJ_CONTEXT* context, int epsg) {
  const std::string code = std::to_string(epsg);
  const Object system = owned(proj_create_from_database(context, "EPSG", code.c_str(), PJ_CATEGORY_CRS, 0, nullptr));
  if (!system || proj_is_deprecated(system.get()) != 0) return std::nullopt;
  const PJ_TYPE type = proj_get_type(system.get());
  const Object axes = owned(proj_crs_get_coordinate_system(context, system.get()));
  const char* const options[] = {"MULTILINE=NO", nullptr};
  const char* wkt = proj_as_wkt(context, system.get(), PJ_WKT2_2019, options);
  if ((type != PJ_TYPE_PROJECTED_CRS && type != PJ_TYPE_GEOGRAPHIC_2D_CRS) || wkt == nullptr ||
      proj_cs_get_axis_count(context, axes.get()) != 2) {
    return std::nullopt;
  }
  Crs crs{.wkt = wkt,
          .name = std::string(proj_get_name(system.get())) + " (EPSG:" + code + ")",
          .code = "EPSG:" + code,
          .epsg = epsg,
          .geographic = type == PJ_TYPE_GEOGRAPHIC_2D_CRS,
          .unit = unitOf(context, system.get())};
  double semiMinorAxis = 0;
  proj_ellipsoid_get_parameters(context, owned(proj_get_ellipsoid(context, system.get())).get(), &crs.semiMajorAxis,
                                &semiMinorAxis, nullptr, nullptr);
  crs.flattening = 1 - semiMinorAxis / crs.semiMajorAxis;
  return crs;
}

std::optional<Crs> crsOfCode(int epsg) {
  const std::scoped_lock lock(session().mutex);
  if (!session().systems.contains(epsg)) session().systems[epsg] = lookUp(session().context, epsg);
  return session().systems[epsg];
}

Unprojection unprojectionOf(PJ_CONTEXT* context, const std::string& wkt) {
  Object system = owned(proj_create(context, wkt.c_str()));
  // A shift to another datum has no bearing on its own ellipsoid.
  if (proj_get_type(system.get()) == PJ_TYPE_BOUND_CRS) system = owned(proj_get_source_crs(context, system.get()));
  const Object degrees = owned(proj_crs_get_geodetic_crs(context, system.get()));
  if (!degrees) return {};
  const Object operation =
      owned(proj_create_crs_to_crs_from_pj(context, system.get(), degrees.get(), nullptr, nullptr));
  if (!operation) return {};
  return {owned(proj_normalize_for_visualization(context, operation.get())), unitOf(context, degrees.get())};
}

void unproject(const Crs& crs, std::span<Point> points) {
  const std::scoped_lock lock(session().mutex);
  auto& known = session().unprojections;
  if (!known.contains(crs.wkt)) known[crs.wkt] = unprojectionOf(session().context, crs.wkt);
  const auto& [operation, radians] = known[crs.wkt];
  for (Point& point : points) {
    const PJ_XY angles = operation ? proj_trans(operation.get(), PJ_FWD, proj_coord(point.x, point.y, 0, HUGE_VAL)).xy
                                   : PJ_XY{HUGE_VAL, HUGE_VAL};
    point = std::isfinite(angles.x + angles.y) ? Point{angles.x * radians, angles.y * radians} : Point{NAN, NAN};
  }
}

}  // namespace
}  // namespace heightstack

const heightstack::Projections* heightstackProjections() {
  static constexpr heightstack::Projections functions{heightstack::crsOfCode, heightstack::unproject};
  return &functions;
}
