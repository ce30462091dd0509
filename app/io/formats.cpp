#include "app/io/formats.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "app/io/formats/png.hpp"
#include "app/io/formats/raw.hpp"
#include "app/io/formats/stb_reader.hpp"
#include "app/support/errors.hpp"
#include "app/support/text.hpp"

namespace heightstack {
namespace {

constexpr InputFormat inputFormats[] = {
    {"PNG", ".png", isPng, true, openPng},
    {"JPEG", ".jpg .jpeg", isJpeg, false, openJpeg},
    {"BMP", ".bmp", isBmp, false, openBmp},
    {"TGA", ".tga", nullptr, false, openTga},
    {"RAW", ".raw .r16 .r32", nullptr, false, openRaw},
};

constexpr OutputFormat outputFormats[] = {
    {".png", SampleType::u16, openPngWriter},
    {".r16 .raw", SampleType::u16, openRawWriter},
    {".r32", SampleType::f32, openRawWriter},
};

template <class Format>
const Format* byExtension(std::span<const Format> formats, const std::filesystem::path& path) {
  const std::string name = lowerCase(path.filename().string());
  for (const Format& format : formats) {
    for (std::string_view rest = format.extensions; !rest.empty();) {
      const std::string_view extension = rest.substr(0, rest.find(' '));
      if (name.ends_with(extension)) return &format;
      rest.remove_prefix(std::min(extension.size() + 1, rest.size()));
    }
  }
  return nullptr;
}

}  // namespace

const InputFormat& inputFormatOf(InputFile& file) {
  if (file.size() == 0) file.fail("the file is empty");
  const std::string head = file.head(256);
  const auto* named = byExtension<InputFormat>(inputFormats, file.path());
  const bool onlyNameTells = named != nullptr && named->recognises == nullptr;
  for (const InputFormat& format : inputFormats) {
    if (format.recognises && (format.unmistakable || !onlyNameTells) && format.recognises(head)) return format;
  }
  if (onlyNameTells) return *named;
  if (named) file.fail(fmt::format("it is damaged, or is no {} file, nor any other heightmap", named->name));
  file.fail("it is not a heightmap in any of these formats: " + inputFormatNames());
}

const OutputFormat& outputFormatOf(const std::filesystem::path& path) {
  if (const auto* format = byExtension<OutputFormat>(outputFormats, path)) return *format;
  throw UsageError(path.string() + ": the output's extension must be one of " + outputExtensions());
}

bool hasHeightmapExtension(const std::filesystem::path& path) {
  return byExtension<InputFormat>(inputFormats, path) != nullptr;
}

std::string inputFormatNames() {
  std::string names;
  for (const InputFormat& format : inputFormats) names.append(names.empty() ? "" : ", ").append(format.name);
  return names;
}

std::string outputExtensions() {
  std::string names;
  for (const OutputFormat& format : outputFormats) names.append(names.empty() ? "" : " ").append(format.extensions);
  return names;
}

Size checkedSize(const std::filesystem::path& path, std::int64_t width, std::int64_t height) {
  if (std::min(width, height) < 1 || std::max(width, height) > maxSide) {
    throw FileError(path,
                    fmt::format("it claims to be {} x {}, and a side must be from 1 to {}", width, height, maxSide));
  }
  return {static_cast<int>(width), static_cast<int>(height)};
}

}  // namespace heightstack
