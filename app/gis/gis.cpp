#include "app/gis/gis.hpp"

#include "app/support/errors.hpp"
#include "app/support/system.hpp"

namespace heightstack {

const Gis& gis() {
  static const Gis* const loaded = [] {
    if (HEIGHTSTACK_HAS_GDAL == 0)
      throw GisUnavailable("this program was built without GDAL; install libgdal-dev and build it again");
    try {
      return reinterpret_cast<decltype(&heightstackGis)>(
          functionInModule("libheightstack_gdal.so", "heightstackGis"))();
    } catch (const std::runtime_error& reason) {
      throw GisUnavailable(std::string("GDAL could not be loaded: ") + reason.what());
    }
  }();
  return *loaded;
}

const Gis& gisFor(const std::filesystem::path& file, const std::string& action) {
  try {
    return gis();
  } catch (const GisUnavailable& reason) {
    throw FileError(file, "cannot " + action + ", since " + reason.what());
  }
}

}  // namespace heightstack
