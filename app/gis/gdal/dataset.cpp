#include "app/gis/gdal/dataset.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "app/gis/gdal/netcdf_conventions.hpp"
#include "app/support/errors.hpp"
#include "app/support/input_file.hpp"
#include "app/support/text.hpp"

namespace heightstack::gdal {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view namesOfHeights[] = {"z",    "elevation",  "elev",  "height", "altitude",  "dem",
                                               "topo", "topography", "band1", "depth",  "bathymetry"};

/// Gives a clear error for a VRT that names a network source. It misses nested ones, but start() blocks them all.
void refuseNetworkNames(const fs::path& path) {
  const std::string text = lowerCase(InputFile(path).head(1 << 20));
  if (!text.contains("<vrtdataset")) return;
  for (const std::string_view tag : {"<sourcefilename", "<sourcedataset"}) {
    for (std::size_t at = text.find(tag); at != std::string::npos; at = text.find(tag, at + 1)) {
      const std::string_view name = std::string_view(text).substr(at, text.find('<', at + 1) - at);
      for (const std::string_view sign : {"://", "/vsicurl", "/vsis3", "/vsigs", "/vsiaz"}) {
        if (name.contains(sign))
          throw FileError(path, "it names a network address, and none is ever opened; download its sources");
      }
    }
  }
}

/// Returns an open option without which the driver would not give this dataset's heights, or null.
const char* openOptionFor(GDALDataset& dataset) {
  const std::string_view driver = dataset.GetDriverName();
  // By default, the first three bands of a Northwood grid are a picture of its heights.
  if (driver == "NWT_GRD") return "BAND_COUNT=1";
  return driver == "netCDF" && hasUnpackedValidRange(dataset) ? "HONOUR_VALID_RANGE=NO" : nullptr;
}

GDALDatasetUniquePtr openNamed(const fs::path& path, const std::string& name) {
  const Failures failures;
  constexpr unsigned flags = GDAL_OF_RASTER | GDAL_OF_VERBOSE_ERROR | GDAL_OF_INTERNAL;
  GDALDatasetUniquePtr dataset(GDALDataset::Open(name.c_str(), flags));
  if (const char* const options[] = {dataset ? openOptionFor(*dataset) : nullptr, nullptr}; options[0] != nullptr)
    dataset.reset(GDALDataset::Open(name.c_str(), flags, nullptr, options));
  if (dataset) return dataset;
  const auto* driver = GDALDriver::FromHandle(GDALIdentifyDriverEx(name.c_str(), GDAL_OF_RASTER, nullptr, nullptr));
  const std::string_view format = driver ? driver->GetDescription() : "";
  if (format == "GPKG" && GDALDatasetUniquePtr(GDALDataset::Open(name.c_str(), GDAL_OF_VECTOR | GDAL_OF_INTERNAL)))
    throw NotAHeightmap(path, "it holds vectors, and no raster");
  if (isArchiveName(path) && (format.empty() || format == "netCDF"))
    throw NotAHeightmap(path, "what it holds cannot be read while it is packed; unpack it");
  if (format.empty() && hasExtensionAmong(path, ".rst .map .h5 .hdf .mem"))
    throw NotAHeightmap(path, "it is no raster in any format that GDAL reads");
  throw FileError(path,
                  "GDAL cannot read it: it is in a form that GDAL lacks, or is damaged or truncated, or a file that it "
                  "needs is missing (GDAL: " +
                      failures.first() + ")");
}

/// Returns the name under which GDAL finds an archive's files, or a gzipped file's contents.
std::string rootOf(const fs::path& archive) {
  const std::string path = absolute(archive).string();
  if (hasExtensionAmong(archive, ".zip")) return "/vsizip/" + path;
  return (hasExtensionAmong(archive, ".tar .tar.gz .tgz") ? "/vsitar/" : "/vsigzip/") + path;
}

bool holdsOneFile(const fs::path& archive) { return rootOf(archive).starts_with("/vsigzip/"); }

std::string nameOfMember(const fs::path& archive, const std::string& member) {
  return rootOf(archive) + (holdsOneFile(archive) ? "" : "/" + member);
}

GDALDatasetUniquePtr openFile(const fs::path& path, const std::string& member = "") {
  if (!member.empty()) return openNamed(path, nameOfMember(path, member));
  if (extensionOf(path) == ".vrt") refuseNetworkNames(path);
  // An absolute path cannot be mistaken for one of GDAL's prefixes.
  return openNamed(path, absolute(path).string());
}

/// Maps each variable's name to the name that GDAL opens it by.
std::map<std::string, std::string> variablesOf(GDALDataset& dataset) {
  std::map<std::string, std::string> variables;
  CSLConstList items = dataset.GetMetadata("SUBDATASETS");
  for (int i = 1; const char* name = CSLFetchNameValue(items, fmt::format("SUBDATASET_{}_NAME", i).c_str()); ++i) {
    const std::string gdalName = name;
    const std::string variable = gdalName.substr(gdalName.find_last_of(":/") + 1);
    if (variable.ends_with("_bnds") || variable.ends_with("_bounds")) continue;
    // Variables of one name in several groups are told apart by their paths.
    variables[variables.contains(variable) ? gdalName.substr(gdalName.rfind(':') + 1) : variable] = gdalName;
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

VsiFile openVsiFile(const char* name) { return {VSIFOpenL(name, "rb"), VSIFCloseL}; }

std::string headOf(const char* name, std::size_t bytes) {
  std::string head(bytes, '\0');
  const VsiFile file = openVsiFile(name);
  head.resize(file ? VSIFReadL(head.data(), 1, bytes, file.get()) : 0);
  return head;
}

bool identifies(const fs::path& path) {
  return GDALIdentifyDriverEx(absolute(path).string().c_str(), GDAL_OF_RASTER, nullptr, nullptr) != nullptr;
}

std::vector<std::string> membersOf(const fs::path& archive) {
  if (holdsOneFile(archive)) return {archive.stem().string()};
  const CPLStringList names(VSIReadDirRecursive(rootOf(archive).c_str()));
  if (names.empty()) throw FileError(archive, "the archive is empty, damaged or truncated; download it again");
  return {names.List(), names.List() + names.size()};
}

ByteStream openMember(const fs::path& archive, const std::string& member) {
  const Failures opening;
  VsiFile opened = openVsiFile(nameOfMember(archive, member).c_str());
  opening.check(archive, opened != nullptr);
  return [archive, file = std::shared_ptr<VSILFILE>(std::move(opened))](std::span<std::byte> target) {
    const Failures failures;
    const std::size_t count = VSIFReadL(target.data(), 1, target.size(), file.get());
    failures.check(archive, true);
    return count;
  };
}

std::mutex& rawBandMutex() {
  static std::mutex mutex;
  return mutex;
}

bool hasRawBands(const fs::path& vrt) {
  std::vector<fs::path> files{vrt};
  std::set<fs::path> seen;
  for (std::size_t i = 0; i < files.size(); ++i) {
    if (std::error_code absent; !is_regular_file(files[i], absent) || !seen.insert(canonical(files[i])).second)
      continue;
    InputFile file(files[i]);
    if (!file.head(1024).contains("<VRTDataset")) continue;
    if (lowerCase(file.head(file.size())).contains("vrtrawrasterband")) return true;
    std::ranges::copy_if(sourcesOf(files[i]), std::back_inserter(files),
                         [](const fs::path& source) { return !hasExtensionAmong(source, ".tif .tiff"); });
  }
  return false;
}

GDALDatasetUniquePtr openDataset(const RasterAddress& address) {
  const auto& [path, member, variable, band] = address;
  GDALDatasetUniquePtr dataset = openFile(path, member);
  if (dataset->GetRasterCount() > 0) return dataset;

  const std::map<std::string, std::string> variables = variablesOf(*dataset);
  if (variables.empty()) throw NotAHeightmap(path, "it holds no raster");
  std::vector<std::string> names;
  std::vector<std::string> matches;
  for (const auto& [name, gdalName] : variables) {
    names.push_back(name);
    const bool fits = variable.empty() ? variables.size() == 1 || std::ranges::contains(namesOfHeights, lowerCase(name))
                                       : name == variable || gdalName.ends_with(":" + variable);
    if (fits) matches.push_back(gdalName);
  }
  // A file with heights and depths is read by its heights.
  if (matches.size() > 1)
    std::erase_if(matches, [](const std::string& gdalName) { return lowerCase(gdalName).ends_with("depth"); });
  if (matches.size() != 1)
    throw FileError(path, fmt::format("it holds the variables {}; choose one with ⟨variable⟩", fmt::join(names, ", ")));
  return openNamed(path, matches.front());
}

std::vector<fs::path> sourcesOf(const fs::path& vrt) {
  const std::scoped_lock lock(rawBandMutex());
  const CPLStringList names(openFile(vrt)->GetFileList());
  std::vector<fs::path> sources;
  for (int i = 1; i < names.size(); ++i) sources.emplace_back(names[i]);
  return sources;
}

}  // namespace heightstack::gdal
