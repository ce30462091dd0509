#pragma once

#include <gdal_priv.h>

#include <filesystem>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "app/gis/gis.hpp"

namespace heightstack::gdal {

/// Records the first failure that GDAL reports on this thread during its lifetime. GDAL often carries on after one.
class Failures {
 public:
  Failures();
  Failures(const Failures&) = delete;
  Failures& operator=(const Failures&) = delete;
  ~Failures() { CPLPopErrorHandler(); }

  /// Throws FileError if a failure was recorded, or if the call did not succeed.
  void check(const std::filesystem::path& path, bool succeeded) const;
  const std::string& first() const { return first_; }

 private:
  std::string first_;
};

using VsiFile = std::unique_ptr<VSILFILE, int (*)(VSILFILE*)>;
/// openVsiFile and headOf take a GDAL path, which may lie in an archive. On failure they return null or no text.
VsiFile openVsiFile(const char* name);
std::string headOf(const char* name, std::size_t bytes);

bool identifies(const std::filesystem::path& path);
std::vector<std::string> membersOf(const std::filesystem::path& archive);
ByteStream openMember(const std::filesystem::path& archive, const std::string& member);

/// Opens a file's raster. Of several variables, it opens the one that the address names, or else the one that is named
/// like heights. Throws FileError.
GDALDatasetUniquePtr openDataset(const RasterAddress& address);

/// Returns whether a VRT, or one that it draws on, reads bare samples. GDAL gives all such bands over one file a single
/// handle, even across datasets, so only one thread may use them at a time.
bool hasRawBands(const std::filesystem::path& vrt);
std::mutex& rawBandMutex();

std::vector<std::filesystem::path> sourcesOf(const std::filesystem::path& vrt);

}  // namespace heightstack::gdal
