// Errors and notes name a setting by its key in angle brackets, as in "give ⟨out_range⟩". Each client words that its
// own way.
#pragma once

#include <string>
#include <string_view>

namespace heightstack {

/// As in "give --out-range".
std::string wordedAsOptions(std::string_view message);
/// As in `give "out range"`, like the window's labels. Settings that only the command line has stay options.
std::string wordedAsLabels(std::string_view message);

}  // namespace heightstack
