// GDAL exposes the GeoKeys of a CRS only inside a file, so this writes a one-cell TIFF in memory and reads its tags.
#include "app/gis/gdal/geo_keys.hpp"

#include <fmt/core.h>
#include <gdal_priv.h>

#include <cstring>

#include "app/gis/gdal/crs.hpp"

namespace heightstack::gdal {
namespace {

/// Returns the values of a tag in the first directory of a classic TIFF in the host's byte order.
template <class Values>
Values valuesOf(const GByte* tiff, std::uint16_t tag) {
  const auto number = [&](std::size_t at, std::size_t bytes) {
    std::uint32_t value = 0;
    std::memcpy(&value, tiff + at, bytes);
    return value;
  };
  const std::size_t directory = number(4, 4);
  for (std::size_t i = 0; i < number(directory, 2); ++i) {
    const std::size_t entry = directory + 2 + 12 * i;
    if (number(entry, 2) != tag) continue;
    Values values(number(entry + 4, 4), 0);
    const std::size_t bytes = std::span(values).size_bytes();
    std::memcpy(values.data(), tiff + (bytes <= 4 ? entry + 8 : number(entry + 8, 4)), bytes);
    return values;
  }
  return {};
}

}  // namespace

GeoKeys geoKeysOf(const Crs& crs) {
  const std::string name = fmt::format("/vsimem/keys-{}.tif", static_cast<const void*>(&crs));
  GDALDriver* driver = GetGDALDriverManager()->GetDriverByName("GTiff");
  const OGRSpatialReference reference = compoundOf(crs);
  GDALDatasetUniquePtr(driver->Create(name.c_str(), 1, 1, 1, GDT_Byte, nullptr))->SetSpatialRef(&reference);

  // GDAL writes an `.aux.xml` if the keys cannot state the CRS.
  const bool stated = VSIUnlink((name + ".aux.xml").c_str()) != 0;
  const std::unique_ptr<GByte, void (*)(void*)> tiff(VSIGetMemFileBuffer(name.c_str(), nullptr, TRUE), VSIFree);
  if (!stated) throw std::runtime_error("GeoTIFF cannot state " + crs.name + "; choose another ⟨crs⟩");
  return {valuesOf<std::vector<std::uint16_t>>(tiff.get(), 34735), valuesOf<std::vector<double>>(tiff.get(), 34736),
          valuesOf<std::string>(tiff.get(), 34737)};
}

}  // namespace heightstack::gdal
