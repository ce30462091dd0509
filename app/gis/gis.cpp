#include "app/gis/gis.hpp"

#include "app/support/errors.hpp"
#include "app/support/system.hpp"

namespace heightstack {
namespace {

const Gis& loadModule() {
  try {
    return *reinterpret_cast<const Gis* (*)()>(functionInModule("heightstack_gdal", "heightstackGis"))();
  } catch (const std::runtime_error& reason) {
    throw GisUnavailable(HEIGHTSTACK_HAS_GDAL == 0
                             ? "this program was built without GDAL; install libgdal-dev and build it again"
                             : std::string("GDAL could not be loaded: ") + reason.what());
  }
}

}  // namespace

const Gis& gis() {
  static const Gis& module = loadModule();
  return module;
}

const Gis& gisFor(const std::filesystem::path& file, std::string_view action) {
  try {
    return gis();
  } catch (const GisUnavailable& reason) {
    throw FileError(file, "cannot " + std::string(action) + ", since " + reason.what());
  }
}

}  // namespace heightstack
