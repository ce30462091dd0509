#pragma once

#include "app/support/input_file.hpp"

namespace heightstack {

/// Throws FileError if a classic NetCDF file ends before its variables do. The library would read zeros there.
void checkNetCdfLength(InputFile& file);

}  // namespace heightstack
