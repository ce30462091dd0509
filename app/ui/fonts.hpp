// The window's font, which gains glyphs as texts need them.
#pragma once

#include <string_view>

namespace heightstack {

/// Asks for the glyphs of a text. Those that the font lacks appear from the next frame on.
void noteLetters(std::string_view text);
bool fontLacksLetters();
/// Fills ImGui's atlas afresh, between frames.
void loadFont(float pixels);

}  // namespace heightstack
