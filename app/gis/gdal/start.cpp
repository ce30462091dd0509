#include "app/gis/gdal/start.hpp"

#include <cpl_http.h>
#include <cpl_vsi_virtual.h>
#include <gdal_priv.h>
#include <ogr_srs_api.h>

#include <algorithm>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "app/support/text.hpp"

namespace heightstack::gdal {
namespace {

constexpr std::string_view localFileSystems[] = {"/vsigzip/", "/vsimem/", "/vsisubfile/", "/vsitar/", "/vsizip/"};

/// The formats of local files that can hold elevations or a picture. Drivers for services and databases stay out.
constexpr std::string_view localDrivers =
    "AAIGrid ACE2 AIG ARG BAG BLX BMP BT BYN DTED EHdr ELAS ENVI ERS FITS GIF GPKG GRASSASCIIGrid GRIB GS7BG GSAG GSBG "
    "GSC GTX GTiff GXF GenBin HDF4 HDF4Image HDF5 HDF5Image HF2 HFA ILWIS ISCE ISG ISIS2 ISIS3 JDEM JP2OpenJPEG JPEG "
    "JPEGXL KEA KRO LAN LCP Leveller MEM MFF MRF NGSGEOID NITF NSIDCbin NWT_GRD PAux PCIDSK PCRaster PDS PDS4 PNG PNM "
    "PRF RMF ROI_PAC RRASTER RST S102 SAGA SDTS SIGDEM SNODAS SRTMHGT Terragen USGSDEM VICAR VRT WEBP XYZ ZMap netCDF";

constexpr std::string_view vectorDrivers[] = {"ESRI Shapefile", "FlatGeobuf", "GeoJSON", "KML"};

void registerLocalDrivers() {
  CPLSetConfigOption("GDAL_DRIVER_PATH", "disable");
  CPLSetConfigOption("GDAL_PYTHON_DRIVER_PATH", "disable");
  GDALAllRegister();
  std::vector<std::string_view> wanted = wordsIn(localDrivers);
  wanted.insert(wanted.end(), std::begin(vectorDrivers), std::end(vectorDrivers));
  GDALDriverManager& manager = *GetGDALDriverManager();
  // The dropped drivers stay reachable. Deleting one unloads libraries that others share, and leak checkers report lost
  // ones.
  static auto* const dropped = new std::vector<GDALDriver*>;
  for (int i = manager.GetDriverCount(); i-- > 0;) {
    if (GDALDriver* driver = manager.GetDriver(i); !std::ranges::contains(wanted, driver->GetDescription()))
      manager.DeregisterDriver(dropped->emplace_back(driver));
  }
}

/// Puts a file system that holds nothing in the place of /vsicurl/, /vsis3/ and their like.
void emptyRemoteFileSystems() {
  // GDAL keeps pointers to these strings, and does not list this prefix.
  static std::set<std::string> prefixes{"/vsicurl?"};
  const CPLStringList listed(VSIGetFileSystemsPrefixes());
  for (int i = 0; i < listed.size(); ++i) prefixes.insert(listed[i]);
  static VSIFilesystemPluginCallbacksStruct nothing{};
  nothing.stat = [](void* /*data*/, const char* /*name*/, VSIStatBufL* /*status*/, int /*flags*/) { return -1; };
  nothing.open = [](void* /*data*/, const char* /*name*/, const char* /*access*/) -> void* { return nullptr; };
  for (const std::string& prefix : prefixes) {
    if (std::ranges::contains(localFileSystems, prefix)) continue;
    // The replaced handlers stay reachable, since GDAL forgets them and a leak checker would report that.
    static auto* const replaced = new std::vector<VSIFilesystemHandler*>;
    replaced->push_back(VSIFileManager::GetHandler(prefix.c_str()));
    VSIInstallPluginHandler(prefix.c_str(), &nothing);
  }
}

void refuseHttp() {
  CPLHTTPSetFetchCallback(
      [](const char* /*url*/, CSLConstList /*options*/, GDALProgressFunc /*progress*/, void* /*progressData*/,
         CPLHTTPFetchWriteFunc /*write*/, void* /*writeData*/, void* /*data*/) {
        auto* result = static_cast<CPLHTTPResult*>(CPLCalloc(1, sizeof(CPLHTTPResult)));
        result->nStatus = 1;
        result->pszErrBuf = CPLStrdup("network addresses are never opened");
        return result;
      },
      nullptr);
}

/// The NetCDF and FITS libraries have HTTP clients of their own. `Slot` gives each driver its own saved function.
template <int Slot>
void refuseRemoteNamesIn(const char* name) {
  GDALDriver* driver = GetGDALDriverManager()->GetDriverByName(name);
  if (driver == nullptr) return;
  static const auto open = driver->pfnOpen;
  driver->pfnOpen = [](GDALOpenInfo* info) -> GDALDataset* {
    const std::string_view file = info->pszFilename;
    const std::size_t start = STARTS_WITH_CI(info->pszFilename, "NETCDF:") ? std::string_view("NETCDF:/").size() : 0;
    return file.find(":/", start) == std::string_view::npos ? open(info) : nullptr;
  };
}

}  // namespace

void start() {
  CPLSetErrorHandler(CPLQuietErrorHandler);
  CPLSetConfigOption("GDAL_VRT_ENABLE_PYTHON", "NO");
  CPLSetConfigOption("GTIFF_REPORT_COMPD_CS", "YES");
  // With this option on, GDAL makes up zeros past the end of a truncated file.
  CPLSetConfigOption("GDAL_ONE_BIG_READ", "NO");
  // GDAL lists the folder for each file that it opens, which with thousands of tiles takes longer than reading them.
  CPLSetConfigOption("GDAL_READDIR_LIMIT_ON_OPEN", "100");
  CPLSetConfigOption("GDAL_NUM_THREADS", "1");
  // A small cache is enough, since each block is read once.
  GDALSetCacheMax64(16 << 20);
  // Otherwise GDAL leaves a file of its own beside each large gzipped input.
  CPLSetConfigOption("CPL_VSIL_GZIP_WRITE_PROPERTIES", "NO");
  // Each thread has its own datasets, which must not share their sources.
  CPLSetConfigOption("VRT_SHARED_SOURCE", "0");
  registerLocalDrivers();
  emptyRemoteFileSystems();
  refuseHttp();
  refuseRemoteNamesIn<0>("netCDF");
  refuseRemoteNamesIn<1>("FITS");
  OSRSetPROJEnableNetwork(FALSE);
}

}  // namespace heightstack::gdal
