#pragma once

namespace heightstack::gdal {

/// Registers the drivers of heightmaps alone, and shuts every way to the network, since files can name URLs.
void start();

}  // namespace heightstack::gdal
