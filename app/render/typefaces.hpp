// The embedded typeface, and the system's for the letters that it lacks, such as those of Chinese, Japanese and Korean.
#pragma once

#include <stb_truetype.h>

#include <string_view>

namespace heightstack {

struct Typeface {
  std::string_view bytes;  ///< The font file, which stays in memory.
  int index = 0;           ///< The number of the font in that file.
  stbtt_fontinfo font{};

  bool has(char32_t letter) const { return stbtt_FindGlyphIndex(&font, static_cast<int>(letter)) != 0; }
  /// Returns the factor on its size at which its letters are as large as those of the embedded typeface.
  float sizeFactor() const;
};

const Typeface& embeddedTypeface();
/// Returns the embedded typeface if no other has the letter either. Any thread may call it.
const Typeface& typefaceFor(char32_t letter);

}  // namespace heightstack
