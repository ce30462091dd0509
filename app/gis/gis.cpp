#include "app/gis/gis.hpp"

#include "app/gis/projections.hpp"
#include "app/support/errors.hpp"
#include "app/support/system.hpp"

namespace heightstack {

namespace {

template <class Interface>
const Interface& loaded(const char* library, const char* module, const char* function) {
  if (HEIGHTSTACK_HAS_GDAL == 0)
    throw GisUnavailable("this program was built without GDAL; install libgdal-dev and build it again");
  try {
    return *reinterpret_cast<const Interface* (*)()>(functionInModule(module, function))();
  } catch (const std::runtime_error& reason) {
    throw GisUnavailable(std::string(library) + " could not be loaded: " + reason.what());
  }
}

}  // namespace

const Gis& gis() {
  static const Gis& module = loaded<Gis>("GDAL", "heightstack_gdal", "heightstackGis");
  return module;
}

const Projections& projections() {
  static const auto& module = loaded<Projections>("PROJ", "heightstack_proj", "heightstackProjections");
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
