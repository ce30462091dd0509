// The interface to fontconfig, which lives in a module so that commands that draw no such letter need not load it.
#pragma once

#include <string>
#include <vector>

#include "app/support/system.hpp"

namespace heightstack {

struct FontFile {
  std::string path;
  int index = 0;
};

}  // namespace heightstack

/// Lists the system's few best sans-serif fonts that have a letter.
HEIGHTSTACK_MODULE_ENTRY void heightstackFindFonts(char32_t letter, std::vector<heightstack::FontFile>* found);
