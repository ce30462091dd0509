#include "app/io/formats/archive.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "app/gis/gis.hpp"
#include "app/io/formats/gdal_formats.hpp"
#include "app/support/errors.hpp"

namespace heightstack {
namespace {

namespace fs = std::filesystem;

/// ASTER, ALOS and Copernicus ship these beside each model.
bool isQualityLayer(const fs::path& member) {
  const std::string stem = lowerCase(member.stem().string());
  return std::ranges::any_of(wordsIn("_num _msk _stk _edm _flm _hem _wbm _mask _ql"),
                             [&](std::string_view suffix) { return stem.ends_with(suffix); });
}

/// Drops those that match, unless all do.
template <class Predicate>
void preferOthers(std::vector<std::string>& members, const Predicate& matches) {
  if (!std::ranges::all_of(members, matches)) std::erase_if(members, matches);
}

}  // namespace

std::vector<std::string> heightmapsInArchive(const fs::path& archive, const std::string& variable) {
  const std::vector<std::string> all = gisFor(archive, "read an archive").membersOf(archive);
  std::vector<std::string> members;
  std::ranges::copy_if(all, std::back_inserter(members), [&](const fs::path& member) {
    const bool isHidden = member.filename().string().starts_with('.');
    return !isHidden && !isArchiveName(member) && (hasHeightmapExtension(member) || all.size() == 1);
  });
  if (members.empty()) throw NotAHeightmap(archive, "the archive holds no heightmap");
  if (!variable.empty()) {
    preferOthers(members, [&](const fs::path& member) {
      return member != variable && member.filename() != variable && member.stem() != variable;
    });
  }
  preferOthers(members, isQualityLayer);
  preferOthers(members, [](const fs::path& member) { return hasExtensionAmong(member, ".png .jpg .jpeg .bmp .webp"); });
  preferOthers(members, [](const fs::path& member) { return hasExtensionAmong(member, ".vrt .gpkg .rst .map"); });
  std::ranges::sort(members, naturallyBefore);
  for (std::string& member : members) {
    if (std::ranges::count(all, member + ".json") > 0)
      throw NotAHeightmap(archive, member + " has a sidecar, which cannot be read while it is packed; unpack it");
    // A PDS product is opened by its label.
    const std::string label = lowerCase(fs::path(member).replace_extension(".lbl").string());
    const auto found = std::ranges::find(all, label, [](const std::string& name) { return lowerCase(name); });
    if (found != all.end()) member = *found;
  }
  return members;
}

ReaderPointer openArchive(Source source) {
  if (source.hints.member.empty()) {
    const std::vector<std::string> members = heightmapsInArchive(source.file.path(), source.hints.variable);
    if (members.size() > 1) {
      source.file.fail(fmt::format("it holds {}; choose one with --variable, or unpack it", fmt::join(members, ", ")));
    }
    source.hints.member = members.front();
  }
  return openWithGdal(std::move(source));
}

}  // namespace heightstack
