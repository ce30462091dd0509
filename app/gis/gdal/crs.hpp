// Converts coordinate reference systems between GDAL's objects and the program's plain values.
#pragma once

#include <ogr_spatialref.h>

#include <map>
#include <mutex>

#include "app/raster/warp.hpp"

namespace heightstack::gdal {

Crs crsOf(const OGRSpatialReference& reference);
Crs crsFrom(const std::string& text);

OGRSpatialReference horizontalOf(const Crs& crs);
/// Returns the system together with its vertical system, if it has one.
OGRSpatialReference compoundOf(const Crs& crs);
/// `format` is "WKT2_2019" or "WKT1_ESRI".
std::string wktOf(const OGRSpatialReference& reference, const std::string& format);

bool areSame(const Crs& a, const Crs& b);
Mapping transformation(const Crs& from, const Crs& to);
void unproject(const Crs& crs, std::span<Point> points);

/// Caches an answer for a pair of systems. PROJ searches its database for each, and a stack asks once for every file.
template <class Answer, class Find>
Answer cachedFor(const Crs& a, const Crs& b, const Find& find) {
  static std::mutex mutex;
  // The cache is never destroyed, since PROJ's context for this thread may be gone at exit.
  static auto& answers = *new std::map<std::pair<std::string, std::string>, Answer>;
  const std::scoped_lock lock(mutex);
  const std::pair key(a.wkt, b.wkt);
  if (!answers.contains(key)) answers.emplace(key, find());
  return answers.at(key);
}

}  // namespace heightstack::gdal
