#include "app/ui/fonts.hpp"

#include <imgui.h>

#include <algorithm>
#include <map>
#include <set>
#include <vector>

#include "app/render/typefaces.hpp"
#include "app/support/text.hpp"

namespace heightstack {
namespace {

struct WantedLetters {
  std::set<char32_t> letters;
  bool hasNew = false;
};

WantedLetters& wantedLetters() {
  static WantedLetters wanted;
  return wanted;
}

}  // namespace

void noteLetters(std::string_view text) {
  // ImGui's letters have 16 bits, and its atlas must fit one texture.
  constexpr std::size_t mostLetters = 12'000;
  if (std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; })) return;
  WantedLetters& wanted = wantedLetters();
  for (const char32_t letter : lettersOf(text)) {
    if (letter < 0x80 || letter > 0xffff || wanted.letters.size() >= mostLetters) continue;
    if (ImGui::GetFont()->FindGlyphNoFallback(static_cast<ImWchar>(letter)) == nullptr &&
        wanted.letters.insert(letter).second)
      wanted.hasNew = true;
  }
}

bool fontLacksLetters() { return wantedLetters().hasNew; }

void loadFont(float pixels) {
  // These are Latin, punctuation, arrows and the minus sign, which the window's own words use.
  std::vector<ImWchar> own{0x20, 0x17f, 0x2010, 0x2027, 0x2190, 0x2193, 0x2212, 0x2212};
  std::map<const Typeface*, std::vector<ImWchar>> others;
  for (const char32_t letter : wantedLetters().letters) {
    const Typeface& typeface = typefaceFor(letter);
    std::vector<ImWchar>& ranges = &typeface == &embeddedTypeface() ? own : others[&typeface];
    ranges.insert(ranges.end(), 2, static_cast<ImWchar>(letter));
  }
  wantedLetters().hasNew = false;
  ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
  atlas.Clear();
  const auto add = [&](const Typeface& typeface, std::vector<ImWchar>& ranges) {
    ranges.push_back(0);
    ImFontConfig config;
    config.FontDataOwnedByAtlas = false;
    config.FontNo = typeface.index;
    config.MergeMode = !atlas.Fonts.empty();
    atlas.AddFontFromMemoryTTF(const_cast<char*>(typeface.bytes.data()), static_cast<int>(typeface.bytes.size()),
                               pixels * typeface.sizeFactor(), &config, ranges.data());
  };
  add(embeddedTypeface(), own);
  for (auto& [typeface, ranges] : others) add(*typeface, ranges);
  atlas.Build();
}

}  // namespace heightstack
