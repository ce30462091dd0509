#include "app/gis/gdal/start.hpp"

#include <cpl_http.h>
#include <cpl_vsi_virtual.h>
#include <gdal_frmts.h>
#include <gdal_priv.h>
#include <ogr_srs_api.h>

#include <algorithm>
#include <set>
#include <string>
#include <string_view>
#include <vector>

// A build of GDAL may lack it.
#pragma weak GDALRegister_netCDF

namespace heightstack::gdal {
namespace {

constexpr std::string_view localFileSystems[] = {"/vsigzip/", "/vsimem/", "/vsisubfile/", "/vsizip/"};

/// Those that go by a header beside the file come last, as in GDAL's own order.
void registerHeightmapDrivers() {
  for (void (*add)() :
       {GDALRegister_VRT, GDALRegister_GTiff, GDALRegister_HFA, GDALRegister_AAIGrid, GDALRegister_DTED,
        GDALRegister_PNG, GDALRegister_MEM, GDALRegister_netCDF, GDALRegister_GSAG, GDALRegister_GSBG,
        GDALRegister_GS7BG, GDALRegister_USGSDEM, GDALRegister_SRTMHGT, GDALRegister_ENVI, GDALRegister_EHdr}) {
    if (add != nullptr) add();
  }
}

/// Puts a file system that holds nothing in the place of /vsicurl/, /vsis3/ and their like.
void emptyRemoteFileSystems() {
  static std::set<std::string> prefixes{"/vsicurl?"};  // GDAL keeps pointers to these, and does not list this one.
  const CPLStringList listed(VSIGetFileSystemsPrefixes());
  for (int i = 0; i < listed.size(); ++i) prefixes.insert(listed[i]);
  static VSIFilesystemPluginCallbacksStruct nothing{};
  nothing.stat = [](void* /*data*/, const char* /*name*/, VSIStatBufL* /*status*/, int /*flags*/) { return -1; };
  nothing.open = [](void* /*data*/, const char* /*name*/, const char* /*access*/) -> void* { return nullptr; };
  for (const std::string& prefix : prefixes) {
    if (std::ranges::count(localFileSystems, prefix) > 0) continue;
    // GDAL forgets the handler that it had, which a leak checker would report.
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

/// The NetCDF library has an HTTP client of its own.
void refuseRemoteNetCdf() {
  GDALDriver* driver = GetGDALDriverManager()->GetDriverByName("netCDF");
  if (driver == nullptr) return;
  static const auto open = driver->pfnOpen;
  driver->pfnOpen = [](GDALOpenInfo* info) -> GDALDataset* {
    return std::string_view(info->pszFilename).find(":/", std::string_view("NETCDF:/").size()) == std::string_view::npos
               ? open(info)
               : nullptr;
  };
}

}  // namespace

void start() {
  CPLSetErrorHandler(CPLQuietErrorHandler);
  CPLSetConfigOption("GDAL_VRT_ENABLE_PYTHON", "NO");
  CPLSetConfigOption("GTIFF_REPORT_COMPD_CS", "YES");
  // One big read makes up zeros past the end of a truncated file.
  CPLSetConfigOption("GDAL_ONE_BIG_READ", "NO");
  // Listing a folder of thousands of tiles for each of them would take longer than reading them.
  CPLSetConfigOption("GDAL_READDIR_LIMIT_ON_OPEN", "100");
  CPLSetConfigOption("GDAL_NUM_THREADS", "1");
  // Each block is wanted once.
  GDALSetCacheMax64(16 << 20);
  registerHeightmapDrivers();
  emptyRemoteFileSystems();
  refuseHttp();
  refuseRemoteNetCdf();
  OSRSetPROJEnableNetwork(FALSE);
}

}  // namespace heightstack::gdal
