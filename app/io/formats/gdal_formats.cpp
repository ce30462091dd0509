#include "app/io/formats/gdal_formats.hpp"

#include "app/gis/gis.hpp"
#include "app/io/formats/netcdf_length.hpp"
#include "app/support/text.hpp"

namespace heightstack {

ReaderPointer openWithGdal(Source source) {
  const std::filesystem::path path = source.file.path();
  const std::string extension = lowerCase(path.extension().string());
  const auto has = [&](const char* other) { return exists(std::filesystem::path(path).replace_extension(other)); };
  const bool isBare =
      extension == ".bil" || extension == ".flt" || (extension == ".img" && !isErdas(source.file.head(16)));
  if (isBare && !has(".hdr") && !has(".HDR") && !std::filesystem::exists(path.string() + ".hdr")) {
    source.file.fail("it is damaged, or the .hdr file that states its size is missing");
  }
  checkNetCdfLength(source.file);
  return gisFor(path, "read " + std::string(inputFormatOf(source.file).name)).open(path, source.hints.variable).reader;
}

}  // namespace heightstack
