#include "app/render/typefaces.hpp"

#include <list>
#include <map>
#include <mutex>

#include "app/render/font_search.hpp"
#include "app/support/input_file.hpp"
#include "embedded/font.hpp"

namespace heightstack {
namespace {

std::optional<Typeface> parsed(std::string_view bytes, int index) {
  Typeface typeface{bytes, index};
  const auto* data = reinterpret_cast<const unsigned char*>(bytes.data());
  const int offset = bytes.size() > 16 ? stbtt_GetFontOffsetForIndex(data, index) : -1;
  return offset >= 0 && stbtt_InitFont(&typeface.font, data, offset) != 0 ? std::optional(typeface) : std::nullopt;
}

class SystemTypefaces {
 public:
  const Typeface* find(char32_t letter) {
    const std::scoped_lock lock(mutex_);
    const auto [known, isNew] = found_.emplace(letter, nullptr);
    if (!isNew) return known->second;
    // One typeface for all the letters of a name looks better than the best for each.
    for (const Typeface& typeface : typefaces_) {
      if (typeface.has(letter)) return known->second = &typeface;
    }
    try {
      return known->second = load(letter);
    } catch (const std::runtime_error&) {
      return nullptr;  // The letter is then drawn as missing, which is no reason to fail.
    }
  }

 private:
  const Typeface* load(char32_t letter) {
    const auto search = reinterpret_cast<decltype(&heightstackFindFonts)>(
        functionInModule("heightstack_fonts", "heightstackFindFonts"));
    std::vector<FontFile> candidates;
    search(letter, &candidates);
    for (const auto& [path, index] : candidates) {
      InputFile file(path);
      const std::optional<Typeface> typeface = parsed(files_.emplace_back(file.head(file.size())), index);
      if (typeface && typeface->has(letter)) return &typefaces_.emplace_back(*typeface);
      files_.pop_back();
    }
    return nullptr;
  }

  std::mutex mutex_;
  std::list<std::string> files_;
  std::list<Typeface> typefaces_;
  std::map<char32_t, const Typeface*> found_;
};

}  // namespace

float Typeface::sizeFactor() const {
  const auto emsHigh = [](const stbtt_fontinfo& own) {
    return stbtt_ScaleForMappingEmToPixels(&own, 1) / stbtt_ScaleForPixelHeight(&own, 1);
  };
  return emsHigh(font) / emsHigh(embeddedTypeface().font);
}

const Typeface& embeddedTypeface() {
  static const Typeface typeface = parsed(embedded::font, 0).value_or(Typeface{});
  return typeface;
}

const Typeface& typefaceFor(char32_t letter) {
  static SystemTypefaces system;
  const Typeface* other = letter < 0x80 || embeddedTypeface().has(letter) ? nullptr : system.find(letter);
  return other != nullptr ? *other : embeddedTypeface();
}

}  // namespace heightstack
