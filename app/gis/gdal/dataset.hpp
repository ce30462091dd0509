#pragma once

#include <gdal_priv.h>

#include <filesystem>
#include <string>
#include <vector>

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

 private:
  std::string first_;
};

/// The raster in a file, or its one variable of heights, or that which `variable` names. Throws FileError.
GDALDatasetUniquePtr openDataset(const std::filesystem::path& path, const std::string& variable);

std::vector<std::filesystem::path> sourcesOf(const std::filesystem::path& vrt);

}  // namespace heightstack::gdal
