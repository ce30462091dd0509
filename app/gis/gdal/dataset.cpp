#include "app/gis/gdal/dataset.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "app/support/errors.hpp"
#include "app/support/input_file.hpp"
#include "app/support/text.hpp"

namespace heightstack::gdal {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view namesOfHeights[] = {"z",   "elevation", "elev",       "height", "altitude",
                                               "dem", "topo",      "topography", "band1"};

/// Others may be hidden deeper than this looks. None is opened; this only says why.
void refuseNetworkNames(const fs::path& path) {
  const std::string text = lowerCase(InputFile(path).head(1 << 20));
  if (text.find("<vrtdataset") == std::string::npos) return;
  for (const std::string_view tag : {"<sourcefilename", "<sourcedataset"}) {
    for (std::size_t at = text.find(tag); at != std::string::npos; at = text.find(tag, at + 1)) {
      const std::string_view name = std::string_view(text).substr(at, text.find('<', at + 1) - at);
      for (const std::string_view sign : {"://", "/vsicurl", "/vsis3", "/vsigs", "/vsiaz"}) {
        if (name.find(sign) != std::string_view::npos)
          throw FileError(path, "it names a network address, and none is ever opened; download its sources");
      }
    }
  }
}

GDALDatasetUniquePtr openNamed(const fs::path& path, const std::string& name) {
  const Failures failures;
  GDALDatasetUniquePtr dataset(
      GDALDataset::Open(name.c_str(), GDAL_OF_RASTER | GDAL_OF_VERBOSE_ERROR | GDAL_OF_INTERNAL));
  if (!dataset) failures.check(path, false);
  return dataset;
}

GDALDatasetUniquePtr openFile(const fs::path& path) {
  if (extensionOf(path) == ".vrt") refuseNetworkNames(path);
  // An absolute path cannot be mistaken for one of GDAL's prefixes.
  return openNamed(path, absolute(path).string());
}

/// From each variable's name to the name that GDAL opens it by.
std::map<std::string, std::string> variablesOf(GDALDataset& dataset) {
  std::map<std::string, std::string> variables;
  CSLConstList items = dataset.GetMetadata("SUBDATASETS");
  for (int i = 1; const char* name = CSLFetchNameValue(items, fmt::format("SUBDATASET_{}_NAME", i).c_str()); ++i) {
    const std::string whole = name;
    const std::string variable = whole.substr(whole.rfind(':') + 1);
    if (!variable.ends_with("_bnds") && !variable.ends_with("_bounds")) variables[variable] = whole;
  }
  return variables;
}

}  // namespace

Failures::Failures() {
  CPLPushErrorHandlerEx(
      [](CPLErr severity, CPLErrorNum /*number*/, const char* message) {
        std::string& first = static_cast<Failures*>(CPLGetErrorHandlerUserData())->first_;
        if (severity >= CE_Failure && first.empty()) first = message;
      },
      this);
}

void Failures::check(const fs::path& path, bool succeeded) const {
  if (succeeded && first_.empty()) return;
  throw FileError(path, "it is damaged or truncated, or a file that it needs is missing" +
                            (first_.empty() ? "" : " (GDAL: " + first_ + ")"));
}

GDALDatasetUniquePtr openDataset(const fs::path& path, const std::string& variable) {
  GDALDatasetUniquePtr dataset = openFile(path);
  if (dataset->GetRasterCount() > 0) return dataset;

  const std::map<std::string, std::string> variables = variablesOf(*dataset);
  if (variables.empty()) throw FileError(path, "it holds no raster");
  std::vector<std::string> names;
  std::vector<std::string> fitting;
  for (const auto& [name, whole] : variables) {
    names.push_back(name);
    const bool fits = variable.empty()
                          ? variables.size() == 1 || std::ranges::count(namesOfHeights, lowerCase(name)) > 0
                          : name == variable;
    if (fits) fitting.push_back(whole);
  }
  if (fitting.size() != 1)
    throw FileError(path, fmt::format("it holds the variables {}; choose one with --variable", fmt::join(names, ", ")));
  return openNamed(path, fitting.front());
}

std::vector<fs::path> sourcesOf(const fs::path& vrt) {
  const CPLStringList names(openFile(vrt)->GetFileList());
  std::vector<fs::path> sources;
  for (int i = 1; i < names.size(); ++i) sources.emplace_back(names[i]);
  return sources;
}

}  // namespace heightstack::gdal
