#pragma once

namespace heightstack {

/// Sets the typeface, sizes and colours of the current ImGui context.
void applyTheme(float scale);

}  // namespace heightstack
