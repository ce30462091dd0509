#include "app/render/font_search.hpp"

#include <fontconfig/fontconfig.h>

#include <memory>
#include <span>

void heightstackFindFonts(char32_t letter, std::vector<heightstack::FontFile>* found) {
  constexpr std::size_t mostFonts = 4;
  const std::unique_ptr<FcConfig, void (*)(FcConfig*)> config(FcInitLoadConfigAndFonts(), FcConfigDestroy);
  const std::unique_ptr<FcPattern, void (*)(FcPattern*)> wanted(
      FcNameParse(reinterpret_cast<const FcChar8*>("sans-serif")), FcPatternDestroy);
  if (!config || !wanted) return;
  FcConfigSubstitute(config.get(), wanted.get(), FcMatchPattern);
  FcDefaultSubstitute(wanted.get());
  FcResult result{};
  const std::unique_ptr<FcFontSet, void (*)(FcFontSet*)> fonts(
      FcFontSort(config.get(), wanted.get(), FcFalse, nullptr, &result), FcFontSetDestroy);
  if (!fonts) return;
  for (const FcPattern* font : std::span(fonts->fonts, fonts->nfont)) {
    FcCharSet* letters = nullptr;
    FcChar8* path = nullptr;
    int index = 0;
    FcPatternGetCharSet(font, FC_CHARSET, 0, &letters);
    FcPatternGetString(font, FC_FILE, 0, &path);
    FcPatternGetInteger(font, FC_INDEX, 0, &index);
    // The upper half of an index names an instance of a variable font.
    if (letters != nullptr && path != nullptr && FcCharSetHasChar(letters, letter) != 0 && found->size() < mostFonts)
      found->push_back({reinterpret_cast<const char*>(path), index & 0xffff});
  }
}
