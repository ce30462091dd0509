#include "app/io/formats/archive.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>
#include <utility>

#include "app/gis/gis.hpp"
#include "app/io/formats/esri_ascii.hpp"
#include "app/io/formats/gdal_formats.hpp"
#include "app/io/formats/xyz.hpp"
#include "app/io/products.hpp"
#include "app/io/web_tiles.hpp"
#include "app/support/errors.hpp"

namespace heightstack {
namespace {

namespace fs = std::filesystem;

bool isPictureName(const fs::path& member) { return hasExtensionAmong(member, ".png .jpg .jpeg .bmp .webp"); }

/// Removes the members that match, unless all of them do.
template <class Predicate>
void preferOthers(std::vector<std::string>& members, const Predicate& matches) {
  if (!std::ranges::all_of(members, matches)) std::erase_if(members, matches);
}

std::string headOf(const fs::path& archive, const std::string& member) {
  std::string head(1024, '\0');
  head.resize(gis().openMember(archive, member)(std::as_writable_bytes(std::span(head))));
  return head;
}

bool mayBeText(const fs::path& member) { return hasExtensionAmong(member, ".txt .csv .asc"); }

std::vector<std::string> rastersAmong(const std::vector<std::string>& all, const fs::path& archive) {
  std::vector<std::string> visible;
  std::ranges::copy_if(all, std::back_inserter(visible),
                       [](const fs::path& member) { return !member.filename().string().starts_with('.'); });
  std::vector<std::string> members;
  std::ranges::copy_if(visible, std::back_inserter(members), [&](const fs::path& member) {
    return !isArchiveName(member) && (hasHeightmapExtension(member) || all.size() == 1);
  });
  // A text grid is the model where nothing else can be, or where all else is a picture that may be its preview.
  if (std::ranges::all_of(members, isPictureName)) {
    std::ranges::copy_if(visible, std::back_inserter(members), [&](const std::string& member) {
      return all.size() > 1 && mayBeText(member) && isEsriAscii(headOf(archive, member));
    });
  }
  const auto inner = std::ranges::find_if(visible, isArchiveName);
  if (inner != visible.end() && std::ranges::all_of(members, isPictureName))
    throw NotAHeightmap(archive, "it holds other archives, such as " + *inner + "; unpack it, and name the folder");
  if (members.empty()) throw NotAHeightmap(archive, "the archive holds no heightmap");
  return members;
}

/// `variable` may be a member's path, name or stem, or else the last words of its stem.
void preferNamed(std::vector<std::string>& members, const std::string& variable) {
  preferOthers(members, [&](const fs::path& member) {
    return member != variable && member.filename() != variable && member.stem() != variable;
  });
  const std::string ending = lowerCase(variable.substr(variable.starts_with('_') ? 1 : 0));
  preferOthers(members, [&](const fs::path& member) {
    const std::string stem = lowerCase(member.stem().string());
    return !stem.ends_with("_" + ending) && !stem.ends_with("-" + ending) && !stem.ends_with("." + ending);
  });
}

/// An archive with both `_dsm` and `_dtm` members keeps all of its members, and the user must choose.
void preferModels(std::vector<std::string>& members) {
  std::set<std::string> kinds;
  for (const std::string& member : members) kinds.insert(productNameOf(member).model);
  kinds.erase("");
  if (kinds.size() == 1)
    std::erase_if(members, [](const fs::path& member) { return productNameOf(member).model.empty(); });
}

void preferDeepestZoom(std::vector<std::string>& members, const fs::path& archive) {
  const auto zoomOf = [&](const std::string& member) {
    return webTileNamed(archive / member, true).value_or(WebTile{.zoom = -1}).zoom;
  };
  const int deepest = zoomOf(std::ranges::max(members, {}, zoomOf));
  std::erase_if(members, [&](const std::string& member) { return zoomOf(member) >= 0 && zoomOf(member) < deepest; });
}

bool isXyz(const fs::path& archive, const std::string& member) {
  return hasExtensionAmong(member, ".xyz") || (mayBeText(member) && looksLikeXyz(headOf(archive, member)));
}

/// Only GDAL's own readers see the files beside a member.
void refuseUnreadSidecars(const std::string& member, const std::set<std::string>& all, const fs::path& archive) {
  if (all.contains(member + ".json") || (all.contains(member + ".aux.xml") && isXyz(archive, member)))
    throw NotAHeightmap(archive, member + " has a sidecar, which cannot be read while it is packed; unpack it");
  const fs::path root = fs::path(member).parent_path().parent_path().parent_path();
  if (all.contains((root / "tilemapresource.xml").string()))
    throw NotAHeightmap(archive, "its tiles count rows northward, and cannot be placed while packed; unpack it");
}

}  // namespace

std::vector<std::string> heightmapsInArchive(const fs::path& archive, const ReadHints& hints) {
  const std::vector<std::string> all = gisFor(archive, "read an archive").membersOf(archive);
  std::vector<std::string> members = rastersAmong(all, archive);
  if (!hints.variable.empty()) preferNamed(members, hints.variable);
  preferOthers(members, [](const fs::path& member) {
    return productNameOf(member).isAuxiliary || lowerCase(member.stem().string()).ends_with("_mask");
  });
  preferOthers(members, isPictureName);
  preferOthers(members, [](const fs::path& member) { return hasExtensionAmong(member, ".vrt .gpkg .rst .map"); });
  preferModels(members);
  if (hints.encoding) preferDeepestZoom(members, archive);
  const std::set<std::string> names(all.begin(), all.end());
  std::ranges::sort(members, naturallyBefore);
  for (std::string& member : members) {
    refuseUnreadSidecars(member, names, archive);
    if (isPictureName(member)) continue;
    // A PDS product is opened by its label.
    const std::string label = lowerCase(fs::path(member).replace_extension(".lbl").string());
    const auto found = std::ranges::find(all, label, [](const std::string& name) { return lowerCase(name); });
    if (found != all.end()) member = *found;
  }
  return members;
}

ReaderPointer openArchive(Source source) {
  if (source.hints.member.empty()) {
    const std::vector<std::string> members = heightmapsInArchive(source.file.path(), source.hints);
    if (members.size() > 1) {
      source.file.fail(fmt::format("it holds {}; choose one with ⟨variable⟩, or unpack it", fmt::join(members, ", ")));
    }
    source.hints.member = members.front();
  }
  const fs::path archive = source.file.path();
  if (!isXyz(archive, source.hints.member)) return openWithGdal(std::move(source));
  return openXyzText(archive, [archive, member = source.hints.member] { return gis().openMember(archive, member); });
}

}  // namespace heightstack
