#pragma once

namespace heightstack {

/// Sets the sizes and colours of the current ImGui context.
void applyTheme(float scale);

}  // namespace heightstack
