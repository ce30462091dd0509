#pragma once

#include <gdal_priv.h>

#include <filesystem>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "app/gis/gis.hpp"

namespace heightstack::gdal {

/// While it lives, it keeps the first failure that GDAL reports on this thread. GDAL often carries on past one.
class Failures {
 public:
  Failures();
  Failures(const Failures&) = delete;
  Failures& operator=(const Failures&) = delete;
  ~Failures() { CPLPopErrorHandler(); }

  /// Throws FileError if there was one, or if the call did not succeed.
  void check(const std::filesystem::path& path, bool succeeded) const;
  const std::string& first() const { return first_; }

 private:
  std::string first_;
};

using VsiFile = std::unique_ptr<VSILFILE, int (*)(VSILFILE*)>;
/// These two take a name as GDAL has it, which may lie in an archive. They give null or nothing on failure.
VsiFile openVsiFile(const char* name);
std::string headOf(const char* name, std::size_t bytes);

bool identifies(const std::filesystem::path& path);
std::vector<std::string> membersOf(const std::filesystem::path& archive);
ByteStream openMember(const std::filesystem::path& archive, const std::string& member);

/// The raster in a file, or its one variable of heights, or that which the address names. Throws FileError.
GDALDatasetUniquePtr openDataset(const RasterAddress& address);

/// Whether a VRT, or one that it draws on, reads bare samples. GDAL gives all such bands over one file a single
/// handle, even across datasets, so only one thread may use them at a time.
bool hasRawBands(const std::filesystem::path& vrt);
std::mutex& rawBandMutex();

std::vector<std::filesystem::path> sourcesOf(const std::filesystem::path& vrt);

}  // namespace heightstack::gdal
